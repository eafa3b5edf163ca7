base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: IPAddressPool
  metadata: {name: example}
cases:
  - name: networks of any size are allowed
    object:
      spec:
        pools: [{network: 10.0.0.0/8}, {network: 192.0.2.1/32}]
    expect: allow
  - name: a pool without entries is denied
    object:
      spec:
        pools: []
    expect: deny
    fields:
      - spec.pools
  - name: an entry without a network is denied
    object:
      spec:
        pools: [{network: 10.0.0.0/24}, {ranges: [10.0.1.5]}]
    expect: deny
    fields:
      - spec.pools[1].network
  - name: a bad network is denied, and not its ranges or gateway
    object:
      spec:
        pools:
          - network: 10.0.0.0/33
            ranges: [10.0.0.5]
            routes: [{destination: 0.0.0.0/0, via: 10.0.0.1}]
    expect: deny
    fields:
      - spec.pools[0].network
  - name: an address and an IPv6 network are each denied
    object:
      spec:
        pools: [{network: 10.0.0.0}, {network: "fd00::/64"}]
    expect: deny
    fields:
      - spec.pools[0].network
      - spec.pools[1].network
  - name: host bits are denied, and the right network is named
    object:
      kind: ClusterIPAddressPool
      spec:
        pools: [{network: 10.0.0.0/24}, {network: 10.0.1.9/24}]
    expect: deny
    fields:
      - spec.pools[1].network
    says: Write 10.0.1.0/24.
