base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: Network
  metadata: {name: example}
cases:
  - name: a resource with a spec is allowed
    object:
      spec:
        networkClass: tenants
    expect: allow
  - name: a resource without a spec is denied
    object: {}
    expect: deny
    fields:
      - spec
