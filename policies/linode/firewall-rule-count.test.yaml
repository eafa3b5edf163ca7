base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeFirewall
  metadata: {name: example}
cases:
  - name: 25 rules are allowed
    object:
      spec:
        enabled: true
        inboundRules:
          - &both
            label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8], ipv6: ["fd00::/8"]}
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
        outboundRules: [*both, *both, *both, *both, *both, *both, *both, *both, *both, *both, *both]
    expect: allow
  - name: both directions and both families count
    object:
      spec:
        enabled: true
        inboundRules:
          - *both
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8], ipv6: ["fd00::/8"]}
        outboundRules: [*both, *both, *both, *both, *both, *both, *both, *both, *both, *both, *both]
    expect: deny
    fields:
      - spec.outboundRules
    says: comes to 26
  - name: a missing rule counts for nothing
    object:
      spec:
        enabled: true
        inboundRules:
          - *both
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
        outboundRules: [*both, *both, *both, *both, *both, *both, *both, *both, *both, *both, *both]
        inboundRuleRefs: [{name: web}]
    expect: allow
  - name: a referenced rule counts
    resources:
      - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: FirewallRule
        metadata: {name: web}
        spec:
          label: web
          action: ACCEPT
          protocol: TCP
          addresses: {ipv4: [10.0.0.0/8]}
    object:
      spec:
        enabled: true
        inboundRules:
          - *both
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
        outboundRules: [*both, *both, *both, *both, *both, *both, *both, *both, *both, *both, *both]
        inboundRuleRefs: [{name: web}]
    expect: deny
    fields:
      - spec.outboundRules
    says: comes to 26
  - name: the family that a set adds counts
    resources:
      - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: AddressSet
        metadata: {name: office}
        spec:
          ipv6: ["fd00::/8"]
    object:
      spec:
        enabled: true
        inboundRules:
          - *both
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            addressSetRefs: [{name: office}]
        outboundRules: [*both, *both, *both, *both, *both, *both, *both, *both, *both, *both, *both]
    expect: deny
    fields:
      - spec.outboundRules
    says: comes to 26
