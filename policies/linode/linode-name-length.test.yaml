base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeMachine
  metadata: {name: example}
cases:
  - name: 3 characters are allowed
    object:
      metadata: {name: web}
      spec:
        region: us-ord
        type: g6-standard-2
    expect: allow
  - name: 32 characters are allowed
    object:
      metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
      spec:
        region: us-ord
        type: g6-standard-2
    expect: allow
  - name: 2 characters are denied
    object:
      metadata: {name: db}
      spec:
        region: us-ord
        type: g6-standard-2
    expect: deny
    fields:
      - metadata.name
  - name: 33 characters are denied
    object:
      metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
      spec:
        region: us-ord
        type: g6-standard-2
    expect: deny
    fields:
      - metadata.name
  - name: a cluster follows the same rule
    object:
      kind: LinodeCluster
      metadata: {name: db}
      spec:
        region: us-ord
    expect: deny
    fields:
      - metadata.name
  - name: a VPC follows the same rule
    object:
      kind: LinodeVPC
      metadata: {name: db}
      spec:
        region: us-ord
    expect: deny
    fields:
      - metadata.name
  - name: a placement group follows the same rule
    object:
      kind: LinodePlacementGroup
      metadata: {name: db}
      spec:
        region: us-ord
    expect: deny
    fields:
      - metadata.name
  - name: a bucket follows the same rule
    object:
      kind: LinodeObjectStorageBucket
      metadata: {name: db}
      spec:
        region: us-ord
    expect: deny
    fields:
      - metadata.name
  - name: a firewall follows the same rule
    object:
      kind: LinodeFirewall
      metadata: {name: db}
      spec: {}
    expect: deny
    fields:
      - metadata.name
  - name: a key follows the same rule
    object:
      kind: LinodeObjectStorageKey
      metadata: {name: db}
      spec:
        bucketAccess: [{bucketName: logs, permissions: read_only, region: us-ord}]
        generatedSecret: {}
    expect: deny
    fields:
      - metadata.name
  - name: an address set has no label, so any name is allowed
    object:
      kind: AddressSet
      metadata: {name: db}
      spec:
        ipv4: [192.0.2.7]
    expect: allow
