base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: NodeNetworkInterface
  metadata: {name: example}
cases:
  - name: an interface that says it is manual is allowed
    object:
      spec: {nodeName: worker-1, type: NIC, heritage: Manual}
    expect: allow
  - name: one that claims another origin gets a warning
    object:
      spec: {nodeName: worker-1, type: NIC, heritage: SDNDiscovered}
    expect: warn
    fields: [spec.heritage]
