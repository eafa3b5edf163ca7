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
  - name: 63 characters are allowed
    object:
      spec:
        forProvider:
          <<: *pool
          name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    expect: allow
  - name: capitals and inner punctuation are allowed
    object:
      spec:
        forProvider:
          <<: *pool
          name: Web_pool-1.a
    expect: allow
  - name: 64 characters are denied
    object:
      spec:
        forProvider:
          <<: *pool
          name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    expect: deny
    fields:
      - spec.forProvider.name
    says: has 64 characters
  - name: a dash at the end is denied
    object:
      spec:
        forProvider:
          <<: *pool
          name: web-
    expect: deny
    fields:
      - spec.forProvider.name
  - name: a cluster follows the same rule
    object:
      kind: Cluster
      spec:
        forProvider:
          name: my cluster
    expect: deny
    fields:
      - spec.forProvider.name
