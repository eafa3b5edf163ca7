base:
  apiVersion: deckhouse.io/v1
  kind: NodeGroup
  metadata: {name: example}
cases:
  - name: a cloud group with instances is allowed
    object:
      spec:
        nodeType: CloudEphemeral
        cloudInstances:
          classReference: {kind: YandexInstanceClass, name: worker}
          minPerZone: 1
          maxPerZone: 3
    expect: allow
  - name: a static group without them is allowed
    object:
      spec: {nodeType: Static}
    expect: allow
  - name: a cloud group without them is denied
    object:
      spec: {nodeType: CloudEphemeral}
    expect: deny
    fields:
      - spec.nodeType
  - name: the older name of the type follows the same rule
    object:
      apiVersion: deckhouse.io/v1alpha1
      spec: {nodeType: Cloud}
    expect: deny
    fields:
      - spec.nodeType
  - name: a static group with them is denied
    object:
      spec:
        nodeType: Static
        cloudInstances:
          classReference: {kind: YandexInstanceClass, name: worker}
          minPerZone: 1
          maxPerZone: 3
    expect: deny
    fields:
      - spec.cloudInstances
