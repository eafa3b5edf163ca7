base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: IPAddressLease
  metadata: {name: example}
cases:
  - name: an IPv4 address is allowed
    object:
      spec:
        ip: 10.0.0.7
        ipAddressRef: {kind: IPAddress, name: a, namespace: web}
        networkRef: {kind: Network, name: lan, namespace: web}
    expect: allow
  - name: a lease without an address is denied
    object:
      spec:
        ipAddressRef: {kind: IPAddress, name: a, namespace: web}
        networkRef: {kind: Network, name: lan, namespace: web}
    expect: deny
    fields:
      - spec.ip
  - name: a short address is denied
    object:
      spec:
        ip: 10.0.7
        ipAddressRef: {kind: IPAddress, name: a, namespace: web}
        networkRef: {kind: Network, name: lan, namespace: web}
    expect: deny
    fields:
      - spec.ip
  - name: an IPv6 address is denied
    object:
      spec:
        ip: "fd00::7"
        ipAddressRef: {kind: IPAddress, name: a, namespace: web}
        networkRef: {kind: Network, name: lan, namespace: web}
    expect: deny
    fields:
      - spec.ip
