base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: IPAddressPool
  metadata: {name: example}
cases:
  - name: several units are allowed
    object:
      spec:
        leaseTTL: 1h30m0.5s
        pools: [{network: 10.0.0.0/24}]
    expect: allow
  - name: zero needs no unit
    object:
      spec:
        leaseTTL: "0"
        pools: [{network: 10.0.0.0/24}]
    expect: allow
  - name: the longest duration is allowed
    object:
      spec:
        leaseTTL: 2562047h
        pools: [{network: 10.0.0.0/24}]
    expect: allow
  - name: days are denied
    object:
      spec:
        leaseTTL: 1d
        pools: [{network: 10.0.0.0/24}]
    expect: deny
    fields:
      - spec.leaseTTL
    says: 1d is written 24h
  - name: a number without a unit is denied
    object:
      spec:
        leaseTTL: "60"
        pools: [{network: 10.0.0.0/24}]
    expect: deny
    fields:
      - spec.leaseTTL
  - name: a negative duration is denied
    object:
      spec:
        leaseTTL: -1h
        pools: [{network: 10.0.0.0/24}]
    expect: deny
    fields:
      - spec.leaseTTL
  - name: a duration past the longest is denied
    object:
      spec:
        leaseTTL: 2562048h
        pools: [{network: 10.0.0.0/24}]
    expect: deny
    fields:
      - spec.leaseTTL
    says: too long
  - name: a huge number is denied
    object:
      spec:
        leaseTTL: 99999999999999999999999s
        pools: [{network: 10.0.0.0/24}]
    expect: deny
    fields:
      - spec.leaseTTL
    says: too long
  - name: the ttl of a lease follows the same rule
    object:
      kind: IPAddressLease
      spec:
        ip: 10.0.0.7
        ipAddressRef: {kind: IPAddress, name: a, namespace: web}
        networkRef: {kind: Network, name: lan, namespace: web}
        ttl: soon
    expect: deny
    fields:
      - spec.ttl
