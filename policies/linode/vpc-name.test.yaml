base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeVPC
  metadata: {name: example}
cases:
  - name: a hyphen is allowed
    object:
      metadata: {name: prod-1}
      spec:
        region: us-ord
    expect: allow
  - name: a dot is denied
    object:
      metadata: {name: prod.1}
      spec:
        region: us-ord
    expect: deny
    fields:
      - metadata.name
