base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeObjectStorageKey
  metadata: {name: example}
cases:
  - name: hyphens and dots are allowed
    object:
      spec:
        bucketAccess: [{bucketName: old-logs.example.com, permissions: read_only, region: us-ord}]
        generatedSecret: {}
    expect: allow
  - name: a capital is denied
    object:
      spec:
        bucketAccess: [{bucketName: Logs, permissions: read_only, region: us-ord}]
        generatedSecret: {}
    expect: deny
    fields:
      - spec.bucketAccess[0].bucketName
  - name: an underscore is denied
    object:
      spec:
        bucketAccess: [{bucketName: old_logs, permissions: read_only, region: us-ord}]
        generatedSecret: {}
    expect: deny
    fields:
      - spec.bucketAccess[0].bucketName
  - name: a hyphen at the end is denied
    object:
      spec:
        bucketAccess: [{bucketName: logs-, permissions: read_only, region: us-ord}]
        generatedSecret: {}
    expect: deny
    fields:
      - spec.bucketAccess[0].bucketName
  - name: a double dot is denied
    object:
      spec:
        bucketAccess: [{bucketName: old..logs, permissions: read_only, region: us-ord}]
        generatedSecret: {}
    expect: deny
    fields:
      - spec.bucketAccess[0].bucketName
