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
  - name: a reference may give way to an id
    oldObject: {}
    object:
      spec:
        forProvider:
          <<: *pool
          datacenterConfig: {datacenterId: 1e072e52-2ed3-492f-b6b6-c6b116907521}
    expect: allow
  - name: a pool cannot move to another datacenter
    oldObject:
      spec:
        forProvider:
          <<: *pool
          datacenterConfig: {datacenterId: 1e072e52-2ed3-492f-b6b6-c6b116907521}
    object:
      spec:
        forProvider:
          <<: *pool
          datacenterConfig: {datacenterId: 2e072e52-2ed3-492f-b6b6-c6b116907521}
    expect: deny
    fields:
      - spec.forProvider.datacenterConfig.datacenterId
  - name: a pool cannot move to another cluster
    oldObject:
      spec:
        forProvider:
          <<: *pool
          clusterConfig: {clusterId: 1e072e52-2ed3-492f-b6b6-c6b116907521}
    object:
      spec:
        forProvider:
          <<: *pool
          clusterConfig: {clusterId: 2e072e52-2ed3-492f-b6b6-c6b116907521}
    expect: deny
    fields:
      - spec.forProvider.clusterConfig.clusterId
  - name: a LAN cannot move to another datacenter
    oldObject:
      apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
      kind: Lan
      spec:
        forProvider:
          public: false
          datacenterConfig: {datacenterId: 1e072e52-2ed3-492f-b6b6-c6b116907521}
    object:
      apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
      kind: Lan
      spec:
        forProvider:
          public: false
          datacenterConfig: {datacenterId: 2e072e52-2ed3-492f-b6b6-c6b116907521}
    expect: deny
    fields:
      - spec.forProvider.datacenterConfig.datacenterId
  - name: a datacenter may be renamed
    oldObject:
      apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
      kind: Datacenter
      spec:
        forProvider:
          location: de/fra
    object:
      apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
      kind: Datacenter
      spec:
        forProvider:
          location: de/fra
          name: new
    expect: allow
  - name: a datacenter cannot move
    oldObject:
      apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
      kind: Datacenter
      spec:
        forProvider:
          location: de/fra
    object:
      apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
      kind: Datacenter
      spec:
        forProvider:
          location: us/las
    expect: deny
    fields:
      - spec.forProvider.location
    says: from de/fra to us/las
  - name: a block cannot grow
    oldObject:
      apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
      kind: IPBlock
      spec:
        forProvider:
          location: de/fra
          size: 1
    object:
      apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
      kind: IPBlock
      spec:
        forProvider:
          location: de/fra
          size: 2
    expect: deny
    fields:
      - spec.forProvider.size
