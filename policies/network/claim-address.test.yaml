base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: IPAddress
  metadata: {name: example}
cases:
  - name: an automatic claim is allowed
    object:
      spec:
        networkRef: {kind: ClusterNetwork, name: lan}
        type: Auto
    expect: allow
  - name: a static claim with an address is allowed
    object:
      spec:
        networkRef: {kind: ClusterNetwork, name: lan}
        type: Static
        static: {ip: 10.0.0.7}
    expect: allow
  - name: a static claim without an address is denied
    object:
      spec:
        networkRef: {kind: ClusterNetwork, name: lan}
        type: Static
    expect: deny
    fields:
      - spec.type
  - name: a cluster-wide claim follows the same rule
    object:
      kind: ClusterIPAddress
      spec:
        networkRef: {kind: ClusterNetwork, name: lan}
        type: Static
    expect: deny
    fields:
      - spec.type
  - name: an automatic claim with an address is denied once
    object:
      spec:
        networkRef: {kind: ClusterNetwork, name: lan}
        type: Auto
        static: {ip: nonsense}
    expect: deny
    fields:
      - spec.static
  - name: an octet over 255 is denied
    object:
      spec:
        networkRef: {kind: ClusterNetwork, name: lan}
        type: Static
        static: {ip: 10.0.0.256}
    expect: deny
    fields:
      - spec.static.ip
  - name: a leading zero is denied
    object:
      spec:
        networkRef: {kind: ClusterNetwork, name: lan}
        type: Static
        static: {ip: 10.0.0.07}
    expect: deny
    fields:
      - spec.static.ip
  - name: a prefix length is denied
    object:
      spec:
        networkRef: {kind: ClusterNetwork, name: lan}
        type: Static
        static: {ip: 10.0.0.7/24}
    expect: deny
    fields:
      - spec.static.ip
  - name: an IPv6 address is denied
    object:
      spec:
        networkRef: {kind: ClusterNetwork, name: lan}
        type: Static
        static: {ip: "fd00::7"}
    expect: deny
    fields:
      - spec.static.ip
  - name: text after a NUL is denied
    object:
      spec:
        networkRef: {kind: ClusterNetwork, name: lan}
        type: Static
        static: {ip: "10.0.0.7\0x"}
    expect: deny
    fields:
      - spec.static.ip
