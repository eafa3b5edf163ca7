base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: NodeNetworkInterface
  metadata: {name: example}
cases:
  - name: an interface without it is allowed
    object:
      spec: {nodeName: worker-1, type: NIC}
    expect: allow
  - name: one with it gets a warning
    object:
      spec: {nodeName: worker-1, type: NIC, heritage: Manual}
    expect: warn
    fields: [spec.heritage]
