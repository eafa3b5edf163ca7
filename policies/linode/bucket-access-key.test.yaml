base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeObjectStorageBucket
  metadata: {name: example}
cases:
  - name: a key beside the switch is allowed, even while that is off
    object:
      spec: {region: us-ord, accessKeyRef: {name: admin}, forceDeleteBucket: false}
    expect: allow
  - name: a key alone gets a warning
    object:
      spec: {region: us-ord, accessKeyRef: {name: admin}}
    expect: warn
    fields: [spec.accessKeyRef]
