base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeMachine
  metadata: {name: example}
cases:
  - name: keys are allowed
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        authorizedKeys: [ssh-ed25519 AAAA]
    expect: allow
  - name: an empty password reveals nothing
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        rootPass: ""
    expect: allow
  - name: a password is denied
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        rootPass: correct-horse
    expect: deny
    fields:
      - spec.rootPass
  - name: a template follows the same rule
    object:
      kind: LinodeMachineTemplate
      spec:
        template:
          spec:
            region: us-ord
            type: g6-standard-2
            rootPass: correct-horse
    expect: deny
    fields:
      - spec.template.spec.rootPass
