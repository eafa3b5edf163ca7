base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: IPAddressPool
  metadata: {name: example}
cases:
  - name: a default route is allowed
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{destination: 0.0.0.0/0, via: 10.0.0.1}]
    expect: allow
  - name: a route needs no gateway
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{destination: 192.0.2.1/32}]
    expect: allow
  - name: a route without a destination is denied
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{via: 10.0.0.1}]
    expect: deny
    fields:
      - spec.pools[0].routes[0].destination
  - name: a destination without a prefix length is denied
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{destination: 192.0.2.1}]
    expect: deny
    fields:
      - spec.pools[0].routes[0].destination
  - name: a destination with host bits is denied
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{destination: 192.0.2.1/24}]
    expect: deny
    fields:
      - spec.pools[0].routes[0].destination
  - name: an IPv6 destination is denied
    object:
      spec:
        pools:
          - network: 10.0.0.0/23
            routes: [{destination: "::/0"}]
    expect: deny
    fields:
      - spec.pools[0].routes[0].destination
