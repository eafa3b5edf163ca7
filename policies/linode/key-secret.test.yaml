base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeObjectStorageKey
  metadata: {name: example, namespace: web}
cases:
  - name: substitution in its own namespace is allowed
    object:
      spec:
        bucketAccess: &logs [{bucketName: logs, permissions: read_only, region: us-ord}]
        generatedSecret:
          name: logs
          namespace: web
          format: {.s3.json: '{"a": {"id": "{{ .AccessKey }}:{{.SecretKey}}"}}'}
    expect: allow
  - name: another namespace is denied
    object:
      spec:
        bucketAccess: *logs
        generatedSecret: {namespace: shop}
    expect: deny
    fields: [spec.generatedSecret.namespace]
  - name: a path for a name is denied
    object:
      spec:
        bucketAccess: *logs
        generatedSecret: {name: ../logs}
    expect: deny
    fields: [spec.generatedSecret.name]
  - name: a path for an entry is denied
    object:
      spec:
        bucketAccess: *logs
        generatedSecret: {format: {../id: "{{ .AccessKey }}"}}
    expect: deny
    fields: [spec.generatedSecret.format.../id]
  - name: a pipeline is denied
    object:
      spec:
        bucketAccess: *logs
        generatedSecret: {format: {id: "{{ .AccessKey | html }}"}}
    expect: deny
    fields: [spec.generatedSecret.format.id]
  - name: an unknown value is denied under the old name too
    object:
      spec:
        bucketAccess: *logs
        generatedSecret: {}
        secretDataFormat: {id: "{{ .Region }}"}
    expect: deny
    fields: [spec.secretDataFormat.id]
  - name: two formats are denied
    object:
      spec:
        bucketAccess: *logs
        generatedSecret: {format: {a: b}}
        secretDataFormat: {a: b}
    expect: deny
    fields: [spec.generatedSecret.format]
