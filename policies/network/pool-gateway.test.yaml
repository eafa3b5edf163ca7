base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: IPAddressPool
  metadata: {name: example}
cases:
  - name: a host whose address ends in 255 is allowed
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{destination: 0.0.0.0/0, via: 10.0.0.255}]
    expect: allow
  - name: the first address of a /31 is allowed
    object:
      spec:
        pools:
          - network: 10.0.0.0/31
            routes: [{destination: 0.0.0.0/0, via: 10.0.0.0}]
    expect: allow
  - name: the last address of a /31 is allowed
    object:
      spec:
        pools:
          - network: 10.0.0.0/31
            routes: [{destination: 0.0.0.0/0, via: 10.0.0.1}]
    expect: allow
  - name: a name is denied
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{destination: 0.0.0.0/0, via: router}]
    expect: deny
    fields:
      - spec.pools[0].routes[0].via
  - name: an IPv6 gateway is denied
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{destination: 0.0.0.0/0, via: "fd00::1"}]
    expect: deny
    fields:
      - spec.pools[0].routes[0].via
  - name: a gateway outside the subnet is denied
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{destination: 0.0.0.0/0, via: 10.0.3.255}]
    expect: deny
    fields:
      - spec.pools[0].routes[0].via
    says: outside the subnet
  - name: the network address is denied
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{destination: 0.0.0.0/0, via: 10.0.0.0}]
    expect: deny
    fields:
      - spec.pools[0].routes[0].via
    says: network address
  - name: the broadcast address is denied
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{destination: 0.0.0.0/0, via: 10.0.1.255}]
    expect: deny
    fields:
      - spec.pools[0].routes[0].via
    says: broadcast address
