base:
  apiVersion: deckhouse.io/v1
  kind: NodeGroup
  metadata: {name: example}
cases:
  - name: a group scaled to nothing is allowed
    object:
      spec:
        nodeType: CloudEphemeral
        cloudInstances:
          classReference: {kind: YandexInstanceClass, name: worker}
          minPerZone: 0
          maxPerZone: 0
    expect: allow
  - name: no surge is allowed if a machine may be missing
    object:
      spec:
        nodeType: CloudEphemeral
        cloudInstances:
          classReference: {kind: YandexInstanceClass, name: worker}
          minPerZone: 1
          maxPerZone: 3
          maxSurgePerZone: 0
          maxUnavailablePerZone: 1
    expect: allow
  - name: a minimum above the maximum is denied
    object:
      spec:
        nodeType: CloudEphemeral
        cloudInstances:
          classReference: {kind: YandexInstanceClass, name: worker}
          minPerZone: 4
          maxPerZone: 3
    expect: deny
    fields:
      - spec.cloudInstances.minPerZone
    says: minPerZone 4 is above maxPerZone 3
  - name: no surge alone is denied
    object:
      spec:
        nodeType: CloudEphemeral
        cloudInstances:
          classReference: {kind: YandexInstanceClass, name: worker}
          minPerZone: 1
          maxPerZone: 3
          maxSurgePerZone: 0
    expect: deny
    fields:
      - spec.cloudInstances.maxSurgePerZone
  - name: a repeated zone is denied
    object:
      spec:
        nodeType: CloudEphemeral
        cloudInstances:
          classReference: {kind: YandexInstanceClass, name: worker}
          minPerZone: 1
          maxPerZone: 3
          zones: [ru-central1-a, ru-central1-a]
    expect: deny
    fields:
      - spec.cloudInstances.zones
