base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: UnderlayNetwork
  metadata: {name: example}
cases:
  - name: spelling out a default is allowed
    oldObject:
      spec:
        mode: Dedicated
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    object:
      spec:
        mode: Dedicated
        autoBonding: true
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: allow
  - name: a change of mode is denied
    oldObject:
      spec:
        shared: {}
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    object:
      spec:
        mode: Dedicated
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.mode
    says: from Shared to Dedicated
  - name: a change of autoBonding is denied
    oldObject:
      spec:
        mode: Dedicated
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    object:
      spec:
        mode: Dedicated
        autoBonding: false
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: deny
    fields:
      - spec.autoBonding
