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
  - name: one core is allowed
    object:
      spec:
        forProvider:
          <<: *pool
          coresCount: 1
    expect: allow
  - name: no core is denied
    object:
      spec:
        forProvider:
          <<: *pool
          coresCount: 0
    expect: deny
    fields:
      - spec.forProvider.coresCount
  - name: a negative count is denied
    object:
      spec:
        forProvider:
          <<: *pool
          nodeCount: -1
    expect: deny
    fields:
      - spec.forProvider.nodeCount
  - name: a block of one address is allowed
    object:
      apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
      kind: IPBlock
      spec:
        forProvider:
          location: de/fra
          size: 1
    expect: allow
  - name: an empty block is denied
    object:
      apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
      kind: IPBlock
      spec:
        forProvider:
          location: de/fra
          size: 0
    expect: deny
    fields:
      - spec.forProvider.size
