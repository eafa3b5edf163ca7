base:
  apiVersion: reconciler.gitops/v1alpha1
  kind: ControlPlane
  metadata: {name: main}
  spec: &one
    pkiSecretRef: {name: pki}
    nodes: [&a {name: a, address: 10.0.0.1}]
    clusterConfiguration: &cluster {kubernetesVersion: v1.34.3}
cases:
  - name: a node beside an arbiter is allowed
    object:
      spec:
        <<: *one
        nodes: [*a, {name: b, address: 10.0.0.2, arbiter: true}, {name: c, address: 10.0.0.3}]
    expect: allow
  - name: one address for two nodes is denied
    object:
      spec:
        <<: *one
        nodes: [*a, {name: b, address: 10.0.0.1}, {name: c, address: 10.0.0.3}]
    expect: deny
    fields: ["spec.nodes"]
  - name: arbiters alone are denied
    object:
      spec:
        <<: *one
        nodes: [{<<: *a, arbiter: true}]
    expect: deny
    fields: ["spec.nodes"]
  - name: a scheduler configuration of one's own is allowed while there is no extender
    object:
      spec:
        <<: *one
        clusterConfiguration:
          <<: *cluster
          scheduler: {extraArgs: [{name: config, value: /etc/scheduler.yaml}]}
    expect: allow
  - name: it is denied beside extenders
    object:
      spec:
        <<: *one
        clusterConfiguration:
          <<: *cluster
          scheduler: {extraArgs: [{name: config, value: /etc/scheduler.yaml}]}
    resources:
      - apiVersion: deckhouse.io/v1alpha1
        kind: KubeSchedulerWebhookConfiguration
        metadata: {name: storage}
        webhooks: []
    expect: deny
    fields: ["spec.clusterConfiguration.scheduler.extraArgs[0].name"]
  - name: a flag that moves the data of etcd is denied
    object:
      spec:
        <<: *one
        clusterConfiguration:
          <<: *cluster
          etcd: {local: {extraArgs: [{name: data-dir, value: /srv/etcd}]}}
    expect: deny
    fields: ["spec.clusterConfiguration.etcd.local.extraArgs[0].name"]
