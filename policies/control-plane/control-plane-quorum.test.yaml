base:
  apiVersion: reconciler.gitops/v1alpha1
  kind: ControlPlane
  metadata: {name: main}
  spec: &one
    pkiSecretRef: {name: pki}
    nodes: [&a {name: a, address: 10.0.0.1}]
    clusterConfiguration: {kubernetesVersion: v1.34.3}
cases:
  - name: one node is allowed
    object: {}
    expect: allow
  - name: two nodes get a warning
    object:
      spec:
        <<: *one
        nodes: [*a, {name: b, address: 10.0.0.2}]
    expect: warn
    fields: ["spec.nodes"]
