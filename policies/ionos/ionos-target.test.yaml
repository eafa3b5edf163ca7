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
  - name: names are allowed
    object: {}
    expect: allow
  - name: a selector is allowed
    object:
      spec:
        forProvider:
          <<: *pool
          clusterConfig: {clusterIdSelector: {matchLabels: {tier: web}}}
    expect: allow
  - name: no cluster is denied
    object:
      spec:
        forProvider:
          <<: *pool
          clusterConfig: {}
    expect: deny
    fields:
      - spec.forProvider.clusterConfig
  - name: a LAN with no datacenter is denied
    object:
      apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
      kind: Lan
      spec:
        forProvider:
          public: true
          datacenterConfig: {}
    expect: deny
    fields:
      - spec.forProvider.datacenterConfig
  - name: an attachment with no LAN is denied
    object:
      spec:
        forProvider:
          <<: *pool
          lans: [{lanConfig: {lanId: "1"}}, {dhcp: true}]
    expect: deny
    fields:
      - spec.forProvider.lans[1].lanConfig
  - name: indexes with no block are denied
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ipsBlockConfigs: [{indexes: [0, 1, 2]}]
    expect: deny
    fields:
      - spec.forProvider.publicIpsConfigs.ipsBlockConfigs[0].ipBlockIdSelector
