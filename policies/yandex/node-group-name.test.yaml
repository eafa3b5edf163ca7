base:
  apiVersion: deckhouse.io/v1
  kind: NodeGroup
  metadata: {name: example}
  spec: {nodeType: Static}
cases:
  - name: 42 characters are allowed
    object:
      metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
    expect: allow
  - name: 43 characters are denied
    object:
      metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
    expect: deny
    fields:
      - metadata.name
    says: has 43 characters
