base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: IPAddressLease
  metadata: {name: example}
cases:
  - name: cluster-wide targets need no namespace
    object:
      spec:
        ip: 10.0.0.7
        ipAddressRef: {kind: ClusterIPAddress, name: a, namespace: ""}
        networkRef: {kind: ClusterNetwork, name: lan, namespace: ""}
    expect: allow
  - name: a namespaced claim may use a cluster network
    object:
      spec:
        ip: 10.0.0.7
        ipAddressRef: {kind: IPAddress, name: a, namespace: web}
        networkRef: {kind: ClusterNetwork, name: lan, namespace: ""}
    expect: allow
  - name: an IPAddress without a namespace is denied
    object:
      spec:
        ip: 10.0.0.7
        ipAddressRef: {kind: IPAddress, name: a, namespace: ""}
        networkRef: {kind: Network, name: lan, namespace: web}
    expect: deny
    fields:
      - spec.ipAddressRef.namespace
  - name: a Network without a namespace is denied
    object:
      spec:
        ip: 10.0.0.7
        ipAddressRef: {kind: IPAddress, name: a, namespace: web}
        networkRef: {kind: Network, name: lan, namespace: ""}
    expect: deny
    fields:
      - spec.networkRef.namespace
  - name: a ClusterIPAddress on a Network is denied
    object:
      spec:
        ip: 10.0.0.7
        ipAddressRef: {kind: ClusterIPAddress, name: a, namespace: ""}
        networkRef: {kind: Network, name: lan, namespace: web}
    expect: deny
    fields:
      - spec.networkRef.kind
  - name: a Network of another namespace is denied
    object:
      spec:
        ip: 10.0.0.7
        ipAddressRef: {kind: IPAddress, name: a, namespace: web}
        networkRef: {kind: Network, name: lan, namespace: db}
    expect: deny
    fields:
      - spec.networkRef.namespace
    says: an IPAddress in web cannot have an address on a Network in db
