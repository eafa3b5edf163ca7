base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeCluster
  metadata: {name: example}
cases:
  - name: a store with a Secret is allowed
    object:
      spec: {region: us-ord, objectStore: {credentialsRef: {name: s3}, presignedURLDuration: 5m}}
    expect: allow
  - name: a duration alone gets a warning
    object:
      spec: {region: us-ord, objectStore: {presignedURLDuration: 5m}}
    expect: warn
    fields: [spec.objectStore.presignedURLDuration]
