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
  - name: indexes add up over blocks
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ipsBlockConfigs:
              - {ipBlockIdRef: {name: a}, indexes: [0, 1]}
              - {ipBlockIdRef: {name: b}, indexes: [0]}
    expect: allow
  - name: a block with no indexes gives all of its addresses
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ipsBlockConfigs:
              - {ipBlockIdRef: {name: a}, indexes: [0]}
              - {ipBlockIdRef: {name: b}}
    expect: allow
  - name: too few indexes are denied once
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ipsBlockConfigs:
              - {ipBlockIdRef: {name: a}, indexes: [0]}
              - {ipBlockIdRef: {name: b}, indexes: [0]}
    expect: deny
    fields:
      - spec.forProvider.publicIpsConfigs.ipsBlockConfigs
    says: its indexes pick 2
  - name: a repeated index counts once
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ipsBlockConfigs:
              - {ipBlockIdRef: {name: a}, indexes: [0, 1, 1]}
    expect: deny
    fields:
      - spec.forProvider.publicIpsConfigs.ipsBlockConfigs
    says: its indexes pick 2
  - name: autoscaling needs a spare at its maximum
    object:
      spec:
        forProvider:
          <<: *pool
          autoScaling: {minNodeCount: 1, maxNodeCount: 3}
          publicIpsConfigs:
            ipsBlockConfigs:
              - {ipBlockIdRef: {name: a}, indexes: [0, 1, 2]}
    expect: deny
    fields:
      - spec.forProvider.publicIpsConfigs.ipsBlockConfigs
    says: needs 4
