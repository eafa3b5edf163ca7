base:
  apiVersion: k8s.ionoscloud.crossplane.io/v1alpha1
  kind: NodePool
  metadata: {name: example}
  spec:
    forProvider: &pool
      name: workers
      clusterConfig: {clusterIdRef: {name: main}}
      datacenterConfig: {datacenterIdRef: {name: main}}
      nodeCount: 2
      coresCount: 2
      ramSize: 4096
      storageSize: 20
      storageType: SSD
      availabilityZone: AUTO
cases:
  - name: one way for each target is allowed
    object: {}
    expect: allow
  - name: a selector beside a name gets a warning
    object:
      spec:
        forProvider:
          <<: *pool
          clusterConfig: {clusterIdRef: {name: main}, clusterIdSelector: {matchLabels: {tier: web}}}
    expect: warn
    fields: [spec.forProvider.clusterConfig]
  - name: a name beside the number of a LAN gets a warning
    object:
      spec:
        forProvider:
          <<: *pool
          lans: [{lanConfig: {lanId: "1"}}, {lanConfig: {lanId: "2", lanIdRef: {name: back}}}]
    expect: warn
    fields: ["spec.forProvider.lans[1].lanConfig"]
  - name: blocks beside addresses get only a warning, however few their indexes
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ips: [192.0.2.1, 192.0.2.2, 192.0.2.3]
            ipsBlockConfigs: [{ipBlockIdRef: {name: spare}, indexes: [0]}]
    expect: warn
    fields: [spec.forProvider.publicIpsConfigs.ipsBlockConfigs]
