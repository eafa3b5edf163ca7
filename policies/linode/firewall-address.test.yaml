base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeFirewall
  metadata: {name: example}
cases:
  - name: addresses and CIDRs are allowed
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [192.0.2.7, 10.0.0.0/8], ipv6: ["2001:db8::7", "fd00::/8"]}
    expect: allow
  - name: each bad IPv4 entry is denied
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.256, 10.0.0.1, 10.0.0.0/33, "fd00::/8"]}
    expect: deny
    fields:
      - spec.inboundRules[1].addresses.ipv4[0]
      - spec.inboundRules[1].addresses.ipv4[2]
      - spec.inboundRules[1].addresses.ipv4[3]
  - name: each bad IPv6 entry is denied
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv6: [10.0.0.0/8, "fd00::/129"]}
    expect: deny
    fields:
      - spec.inboundRules[0].addresses.ipv6[0]
      - spec.inboundRules[0].addresses.ipv6[1]
  - name: outbound rules are checked
    object:
      spec:
        enabled: true
        outboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [example.com], ipv6: [any]}
    expect: deny
    fields:
      - spec.outboundRules[0].addresses.ipv4[0]
      - spec.outboundRules[0].addresses.ipv6[0]
  - name: a FirewallRule follows the same rule
    object:
      kind: FirewallRule
      spec:
        label: web
        action: ACCEPT
        protocol: TCP
        addresses: {ipv4: [10.0.0.1, 10.0.0]}
    expect: deny
    fields:
      - spec.addresses.ipv4[1]
  - name: an AddressSet follows the same rule
    object:
      kind: AddressSet
      spec:
        ipv4: [10.0.0.1-10.0.0.9]
        ipv6: ["fd00::1", "fd00:::2"]
    expect: deny
    fields:
      - spec.ipv4[0]
      - spec.ipv6[1]
