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
  - name: no type is allowed
    object: {}
    expect: allow
  - name: shared cores are allowed
    object:
      spec:
        forProvider:
          <<: *pool
          serverType: VCPU
    expect: allow
  - name: another spelling gets a warning
    object:
      spec:
        forProvider:
          <<: *pool
          serverType: vCPU
    expect: warn
    fields:
      - spec.forProvider.serverType
