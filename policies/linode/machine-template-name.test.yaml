base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeMachineTemplate
  metadata: {name: example}
cases:
  - name: 58 characters are allowed
    object:
      kind: LinodeMachineTemplate
      metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
      spec:
        template:
          spec:
            region: us-ord
            type: g6-standard-2
    expect: allow
  - name: 59 characters are denied
    object:
      kind: LinodeMachineTemplate
      metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
      spec:
        template:
          spec:
            region: us-ord
            type: g6-standard-2
    expect: deny
    fields:
      - metadata.name
  - name: 2 characters are denied
    object:
      kind: LinodeMachineTemplate
      metadata: {name: db}
      spec:
        template:
          spec:
            region: us-ord
            type: g6-standard-2
    expect: deny
    fields:
      - metadata.name
  - name: a template without a spec is allowed
    object:
      metadata: {name: web}
    expect: allow
