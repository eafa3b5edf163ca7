base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: UnderlayNetwork
  metadata: {name: example}
cases:
  - name: Dedicated needs no shared block
    object:
      spec:
        mode: Dedicated
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: allow
  - name: SR-IOV with virtual functions is allowed
    object:
      spec:
        shared: {sriov: {enabled: true, numVFs: 8}}
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: allow
  - name: disabled SR-IOV needs none
    object:
      spec:
        shared: {sriov: {enabled: false}}
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: allow
  - name: the default mode without a shared block is denied
    object:
      spec:
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.mode
  - name: SR-IOV without numVFs is denied
    object:
      spec:
        shared: {sriov: {enabled: true}}
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.shared.sriov.enabled
  - name: SR-IOV with zero virtual functions is denied
    object:
      spec:
        shared: {sriov: {enabled: true, numVFs: 0}}
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.shared.sriov.numVFs
