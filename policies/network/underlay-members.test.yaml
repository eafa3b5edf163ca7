base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: UnderlayNetwork
  metadata: {name: example}
cases:
  - name: a selector is allowed
    object:
      spec:
        mode: Dedicated
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}]
    expect: allow
  - name: no member is denied
    object:
      spec: {mode: Dedicated, memberNodeNetworkInterfaces: []}
    expect: deny
    fields: [spec.memberNodeNetworkInterfaces]
  - name: a member without a selector is denied
    object:
      spec:
        mode: Dedicated
        memberNodeNetworkInterfaces: [{labelSelector: {matchLabels: {group: extra}}}, {}]
    expect: deny
    fields: ["spec.memberNodeNetworkInterfaces[1].labelSelector"]
