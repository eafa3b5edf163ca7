base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: IPAddressPool
  metadata: {name: example}
cases:
  - name: every form of range is allowed
    object:
      spec:
        pools:
          - network: 10.0.0.0/16
            ranges: [10.0.0.5, 10.0.1.0/24, 10.0.2.9-10.0.2.10, 10.0.3.200-10.0.4.1]
    expect: allow
  - name: a range of one address is allowed
    object:
      spec:
        pools:
          - network: 10.0.0.0/16
            ranges: [10.0.0.5-10.0.0.5]
    expect: allow
  - name: each range that leaves the network is denied
    object:
      spec:
        pools:
          - network: 10.0.0.0/16
            ranges: [10.1.0.5, 10.0.0.5, 10.0.0.0/15, 10.0.255.1-10.1.0.1]
    expect: deny
    fields:
      - spec.pools[0].ranges[0]
      - spec.pools[0].ranges[2]
      - spec.pools[0].ranges[3]
    says: 10.0.0.0/16
  - name: a backwards range is denied
    object:
      spec:
        pools:
          - network: 10.0.0.0/16
            ranges: [10.0.0.10-10.0.0.9, 10.0.2.1-10.0.1.200]
    expect: deny
    fields:
      - spec.pools[0].ranges[0]
      - spec.pools[0].ranges[1]
    says: backwards
