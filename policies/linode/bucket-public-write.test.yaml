base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeObjectStorageBucket
  metadata: {name: example}
cases:
  - name: a bucket is private by default
    object:
      spec:
        region: us-ord
    expect: allow
  - name: public reading is allowed
    object:
      spec:
        region: us-ord
        acl: public-read
    expect: allow
  - name: public writing gets a warning
    object:
      spec:
        region: us-ord
        acl: public-read-write
    expect: warn
    fields:
      - spec.acl
