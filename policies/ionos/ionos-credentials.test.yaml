base:
  apiVersion: ionoscloud.crossplane.io/v1alpha1
  kind: ProviderConfig
  metadata: {name: example}
cases:
  - name: a Secret that is named is allowed
    object:
      spec:
        credentials: {source: Secret, secretRef: {namespace: ops, name: ionos, key: credentials}}
    expect: allow
  - name: no source needs no place
    object:
      spec:
        credentials: {source: None}
    expect: allow
  - name: the place of another source is denied
    object:
      spec:
        credentials: {source: Secret, env: {name: IONOS}}
    expect: deny
    fields:
      - spec.credentials.source
    says: Add secretRef
  - name: no variable is denied
    object:
      spec:
        credentials: {source: Environment}
    expect: deny
    fields:
      - spec.credentials.source
    says: Add env
  - name: no file is denied
    object:
      spec:
        credentials: {source: Filesystem}
    expect: deny
    fields:
      - spec.credentials.source
    says: Add fs
  - name: a second place is denied
    object:
      spec:
        credentials: {source: Environment, env: {name: IONOS_TOKEN}, fs: {path: /token}}
    expect: deny
    fields:
      - spec.credentials
