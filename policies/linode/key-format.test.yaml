base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeObjectStorageKey
  metadata: {name: example}
cases:
  - name: an opaque Secret needs no format
    object:
      spec:
        bucketAccess: [{bucketName: logs, permissions: read_only, region: us-ord}]
        generatedSecret: {}
    expect: allow
  - name: a resource set with a format is allowed
    object:
      spec:
        bucketAccess: [{bucketName: logs, permissions: read_only, region: us-ord}]
        generatedSecret:
          type: addons.cluster.x-k8s.io/resource-set
          format: {secret.yaml: "kind: Secret"}
    expect: allow
  - name: a resource set without a format is denied
    object:
      spec:
        bucketAccess: [{bucketName: logs, permissions: read_only, region: us-ord}]
        generatedSecret:
          type: addons.cluster.x-k8s.io/resource-set
    expect: deny
    fields:
      - spec.generatedSecret.type
  - name: an empty format is denied
    object:
      spec:
        bucketAccess: [{bucketName: logs, permissions: read_only, region: us-ord}]
        generatedSecret:
          type: addons.cluster.x-k8s.io/resource-set
          format: {}
    expect: deny
    fields:
      - spec.generatedSecret.type
  - name: a resource set needs a format under the old names too
    object:
      spec:
        bucketAccess: [{bucketName: logs, permissions: read_only, region: us-ord}]
        generatedSecret: {}
        secretType: addons.cluster.x-k8s.io/resource-set
    expect: deny
    fields: [spec.secretType]
