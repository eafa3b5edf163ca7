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
  - name: a pool with no fixed addresses is allowed
    object: {}
    expect: allow
  - name: a null is allowed
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs: null
    expect: allow
  - name: empty lists are allowed
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ips: []
            ipsBlockConfigs: []
    expect: allow
  - name: one address more than nodes is allowed
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ips: [192.0.2.1, 192.0.2.2, 192.0.2.3]
    expect: allow
  - name: no spare is denied
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ips: [192.0.2.1, 192.0.2.2]
    expect: deny
    fields:
      - spec.forProvider.publicIpsConfigs.ips
    says: needs 3 different public addresses, and has 2
  - name: a repeated address counts once
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ips: [192.0.2.1, 192.0.2.2, 192.0.2.2]
    expect: deny
    fields:
      - spec.forProvider.publicIpsConfigs.ips
  - name: autoscaling needs a spare at its maximum
    object:
      spec:
        forProvider:
          <<: *pool
          autoScaling: {minNodeCount: 1, maxNodeCount: 3}
          publicIpsConfigs:
            ips: [192.0.2.1, 192.0.2.2, 192.0.2.3]
    expect: deny
    fields:
      - spec.forProvider.publicIpsConfigs.ips
    says: needs 4
  - name: a malformed address is denied
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ips: [192.0.2.1, 192.0.2.2, 192.0.2.300]
    expect: deny
    fields:
      - spec.forProvider.publicIpsConfigs.ips[2]
  - name: a negative index is denied
    object:
      spec:
        forProvider:
          <<: *pool
          publicIpsConfigs:
            ipsBlockConfigs:
              - {ipBlockIdRef: {name: a}, indexes: [0, 1, -1]}
    expect: deny
    fields:
      - spec.forProvider.publicIpsConfigs.ipsBlockConfigs[0].indexes[2]
