base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: NodeNetworkInterface
  metadata: {name: example}
cases:
  - name: a bridge with a member is allowed
    object:
      spec:
        nodeName: worker
        type: Bridge
        bridge:
          bridgeName: bridge0
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: allow
  - name: a bond without members is denied
    object:
      spec:
        nodeName: worker
        type: Bond
        bond:
          bondName: bond0
          memberNetworkInterfaces: []
    expect: deny
    fields:
      - spec.bond.memberNetworkInterfaces
  - name: a bridge without members is denied
    object:
      spec:
        nodeName: worker
        type: Bridge
        bridge:
          bridgeName: bridge0
          memberNetworkInterfaces: []
    expect: deny
    fields:
      - spec.bridge.memberNetworkInterfaces
  - name: a member without a selector is denied
    object:
      spec:
        nodeName: worker
        type: Bond
        bond:
          bondName: bond0
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}, {}]
    expect: deny
    fields:
      - spec.bond.memberNetworkInterfaces[1].labelSelector
