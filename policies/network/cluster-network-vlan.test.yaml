base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: ClusterNetwork
  metadata: {name: example}
cases:
  - name: VLAN with an id is allowed
    object:
      spec:
        type: VLAN
        vlan: {id: 900}
        parentNodeNetworkInterfaces: {labelSelector: {matchLabels: {group: extra}}}
    expect: allow
  - name: Access without an id is allowed
    object:
      spec:
        type: Access
        parentNodeNetworkInterfaces: {labelSelector: {matchLabels: {group: extra}}}
    expect: allow
  - name: VLAN without an id is denied
    object:
      spec:
        type: VLAN
        parentNodeNetworkInterfaces: {labelSelector: {matchLabels: {group: extra}}}
    expect: deny
    fields:
      - spec.type
  - name: Vlan without an id is denied
    object:
      spec:
        type: Vlan
        parentNodeNetworkInterfaces: {labelSelector: {matchLabels: {group: extra}}}
    expect: deny
    fields:
      - spec.type
  - name: Access with an id is denied
    object:
      spec:
        type: Access
        vlan: {id: 900}
        parentNodeNetworkInterfaces: {labelSelector: {matchLabels: {group: extra}}}
    expect: deny
    fields:
      - spec.vlan
