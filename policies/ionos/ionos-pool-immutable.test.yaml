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
  - name: the count, version and labels may change
    oldObject: {}
    object:
      spec:
        forProvider:
          <<: *pool
          nodeCount: 5
          k8sVersion: 1.31.2
          labels: {tier: web}
    expect: allow
  - name: the CPU family may be written down later
    oldObject: {}
    object:
      spec:
        forProvider:
          <<: *pool
          cpuFamily: INTEL_XEON
    expect: allow
  - name: the CPU family cannot change
    oldObject:
      spec:
        forProvider:
          <<: *pool
          cpuFamily: AMD_EPYC
    object:
      spec:
        forProvider:
          <<: *pool
          cpuFamily: INTEL_XEON
    expect: deny
    fields:
      - spec.forProvider.cpuFamily
  - name: name cannot change
    oldObject: {}
    object:
      spec:
        forProvider:
          <<: *pool
          name: other
    expect: deny
    fields:
      - spec.forProvider.name
    says: to other.
  - name: coresCount cannot change
    oldObject: {}
    object:
      spec:
        forProvider:
          <<: *pool
          coresCount: 4
    expect: deny
    fields:
      - spec.forProvider.coresCount
    says: to 4.
  - name: ramSize cannot change
    oldObject: {}
    object:
      spec:
        forProvider:
          <<: *pool
          ramSize: 8192
    expect: deny
    fields:
      - spec.forProvider.ramSize
    says: to 8192.
  - name: storageSize cannot change
    oldObject: {}
    object:
      spec:
        forProvider:
          <<: *pool
          storageSize: 40
    expect: deny
    fields:
      - spec.forProvider.storageSize
    says: to 40.
  - name: storageType cannot change
    oldObject: {}
    object:
      spec:
        forProvider:
          <<: *pool
          storageType: HDD
    expect: deny
    fields:
      - spec.forProvider.storageType
    says: to HDD.
  - name: availabilityZone cannot change
    oldObject: {}
    object:
      spec:
        forProvider:
          <<: *pool
          availabilityZone: ZONE_1
    expect: deny
    fields:
      - spec.forProvider.availabilityZone
    says: to ZONE_1.
