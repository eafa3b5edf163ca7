base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: NodeNetworkInterface
  metadata: {name: example}
cases:
  - name: a NIC needs no block
    object:
      spec:
        nodeName: worker
        type: NIC
    expect: allow
  - name: a bond with its block is allowed
    object:
      spec:
        nodeName: worker
        type: Bond
        bond:
          bondName: bond0
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: allow
  - name: a VLAN without its block is denied
    object:
      spec:
        nodeName: worker
        type: VLAN
    expect: deny
    fields:
      - spec.type
    says: needs spec.vlan
  - name: the wrong block is denied once
    object:
      spec:
        nodeName: worker
        type: Bridge
        bond:
          bondName: bond0
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.type
  - name: a NIC with a vlan block is denied
    object:
      spec:
        nodeName: worker
        type: NIC
        vlan:
          id: 0
          parentNetworkInterface: {labelSelector: {matchLabels: {group: extra}}}
    expect: deny
    fields:
      - spec.vlan
  - name: each extra block is denied
    object:
      spec:
        nodeName: worker
        type: VLAN
        vlan:
          id: 7
          parentNetworkInterface: {labelSelector: {matchLabels: {group: extra}}}
        nic: {}
        bond:
          bondName: bond0
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
        bridge:
          bridgeName: bridge0
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.nic
      - spec.bond
      - spec.bridge
