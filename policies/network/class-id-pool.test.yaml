base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: NetworkClass
  metadata: {name: example}
cases:
  - name: ids and ranges from 1 to 4094 are allowed
    object:
      spec:
        vlan:
          idPool: ["1", 9-10, 600-4094]
          parentNodeNetworkInterfaces: {labelSelector: {matchLabels: {group: extra}}}
    expect: allow
  - name: a class without ids is denied
    object:
      spec:
        vlan:
          idPool: []
          parentNodeNetworkInterfaces: {labelSelector: {matchLabels: {group: extra}}}
    expect: deny
    fields:
      - spec.vlan.idPool
  - name: each id that does not exist is denied
    object:
      spec:
        vlan:
          idPool: ["0", "7", 4000-4095]
          parentNodeNetworkInterfaces: {labelSelector: {matchLabels: {group: extra}}}
    expect: deny
    fields:
      - spec.vlan.idPool[0]
      - spec.vlan.idPool[2]
  - name: a huge number is denied once
    object:
      spec:
        vlan:
          idPool: [99999999999999999999999-1]
          parentNodeNetworkInterfaces: {labelSelector: {matchLabels: {group: extra}}}
    expect: deny
    fields:
      - spec.vlan.idPool[0]
    says: outside 1-4094
  - name: a backwards range is denied
    object:
      spec:
        vlan:
          idPool: [10-9]
          parentNodeNetworkInterfaces: {labelSelector: {matchLabels: {group: extra}}}
    expect: deny
    fields:
      - spec.vlan.idPool[0]
    says: backwards
