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
  - name: a fixed pool is allowed
    object: {}
    expect: allow
  - name: empty autoscaling is allowed, as it is off
    object:
      spec:
        forProvider:
          <<: *pool
          autoScaling: {}
    expect: allow
  - name: a count equal to both bounds is allowed
    object:
      spec:
        forProvider:
          <<: *pool
          autoScaling: {minNodeCount: 2, maxNodeCount: 2}
    expect: allow
  - name: a minimum alone is denied once
    object:
      spec:
        forProvider:
          <<: *pool
          autoScaling: {minNodeCount: 3}
    expect: deny
    fields:
      - spec.forProvider.autoScaling.minNodeCount
  - name: a maximum alone is denied once
    object:
      spec:
        forProvider:
          <<: *pool
          autoScaling: {maxNodeCount: 1}
    expect: deny
    fields:
      - spec.forProvider.autoScaling.maxNodeCount
  - name: a minimum above the maximum is denied once
    object:
      spec:
        forProvider:
          <<: *pool
          autoScaling: {minNodeCount: 5, maxNodeCount: 3}
    expect: deny
    fields:
      - spec.forProvider.autoScaling.minNodeCount
    says: minNodeCount 5 is above maxNodeCount 3
  - name: a count below the bounds is denied
    object:
      spec:
        forProvider:
          <<: *pool
          autoScaling: {minNodeCount: 3, maxNodeCount: 5}
    expect: deny
    fields:
      - spec.forProvider.nodeCount
    says: Use a count from 3 to 5.
  - name: a count above the bounds is denied
    object:
      spec:
        forProvider:
          <<: *pool
          nodeCount: 6
          autoScaling: {minNodeCount: 3, maxNodeCount: 5}
    expect: deny
    fields:
      - spec.forProvider.nodeCount
