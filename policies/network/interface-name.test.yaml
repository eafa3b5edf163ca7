base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: NodeNetworkInterface
  metadata: {name: example}
cases:
  - name: 15 bytes are allowed
    object:
      spec:
        nodeName: worker
        type: Bond
        bond:
          bondName: bond-0123456789
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: allow
  - name: 16 bytes are denied
    object:
      spec:
        nodeName: worker
        type: Bridge
        bridge:
          bridgeName: bridge-012345678
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.bridge.bridgeName
  - name: 8 characters of two bytes are denied
    object:
      spec:
        nodeName: worker
        type: Bond
        bond:
          bondName: éééééééé
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.bond.bondName
  - name: an empty name is denied
    object:
      spec:
        nodeName: worker
        type: Bond
        bond:
          bondName: ""
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.bond.bondName
  - name: two dots are denied
    object:
      spec:
        nodeName: worker
        type: Bond
        bond:
          bondName: ".."
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.bond.bondName
  - name: a slash is denied
    object:
      spec:
        nodeName: worker
        type: Bond
        bond:
          bondName: a/b
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.bond.bondName
  - name: a colon is denied
    object:
      spec:
        nodeName: worker
        type: Bond
        bond:
          bondName: "bond0:1"
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.bond.bondName
  - name: a space is denied
    object:
      spec:
        nodeName: worker
        type: Bond
        bond:
          bondName: bond 0
          memberNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.bond.bondName
