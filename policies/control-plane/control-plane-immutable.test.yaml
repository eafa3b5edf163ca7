base:
  apiVersion: reconciler.gitops/v1alpha1
  kind: ControlPlane
  metadata: {name: main}
  spec: &one
    pkiSecretRef: {name: pki}
    nodes: [&a {name: a, address: 10.0.0.1}]
    clusterConfiguration: &cluster {kubernetesVersion: v1.34.3}
cases:
  - name: nodes may be added, and the version may move by one
    oldObject: {}
    object:
      spec:
        <<: *one
        nodes: [*a, {name: b, address: 10.0.0.2}, {name: c, address: 10.0.0.3}]
        clusterConfiguration: {kubernetesVersion: v1.35.0}
    expect: allow
  - name: a new address is denied
    oldObject: {}
    object:
      spec:
        <<: *one
        nodes: [{name: a, address: 10.0.0.9}]
    expect: deny
    fields: ["spec.nodes[0].address"]
  - name: becoming an arbiter is denied
    oldObject: {}
    object:
      spec:
        <<: *one
        nodes: [{<<: *a, arbiter: true}, {name: b, address: 10.0.0.2}, {name: c, address: 10.0.0.3}]
    expect: deny
    fields: ["spec.nodes[0].arbiter"]
  - name: replacing every node at once is denied
    oldObject: {}
    object:
      spec:
        <<: *one
        nodes: [{name: b, address: 10.0.0.2}]
    expect: deny
    fields: ["spec.nodes"]
  - name: moving the data is denied
    oldObject: {}
    object:
      spec:
        <<: *one
        clusterConfiguration: {<<: *cluster, etcd: {local: {dataDir: /srv/etcd}}}
    expect: deny
    fields: ["spec.clusterConfiguration.etcd.local.dataDir"]
  - name: skipping a version is denied
    oldObject: {}
    object:
      spec:
        <<: *one
        clusterConfiguration: {kubernetesVersion: v1.36.0}
    expect: deny
    fields: ["spec.clusterConfiguration.kubernetesVersion"]
