base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: NodeNetworkInterface
  metadata: {name: example}
cases:
  - name: 1 is allowed
    object:
      spec:
        nodeName: worker
        type: VLAN
        vlan:
          id: 1
          parentNetworkInterface: {labelSelector: {matchLabels: {group: extra}}}
    expect: allow
  - name: 4094 is allowed
    object:
      spec:
        nodeName: worker
        type: VLAN
        vlan:
          id: 4094
          parentNetworkInterface: {labelSelector: {matchLabels: {group: extra}}}
    expect: allow
  - name: 0 is denied
    object:
      spec:
        nodeName: worker
        type: VLAN
        vlan:
          id: 0
          parentNetworkInterface: {labelSelector: {matchLabels: {group: extra}}}
    expect: deny
    fields:
      - spec.vlan.id
  - name: 4095 is denied
    object:
      spec:
        nodeName: worker
        type: VLAN
        vlan:
          id: 4095
          parentNetworkInterface: {labelSelector: {matchLabels: {group: extra}}}
    expect: deny
    fields:
      - spec.vlan.id
