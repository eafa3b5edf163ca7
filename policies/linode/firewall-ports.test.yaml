base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeFirewall
  metadata: {name: example}
cases:
  - name: ports, ranges and lists are allowed
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "1-65535"
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "22-24, 80,443"
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: ""
    expect: allow
  - name: ICMP without ports is allowed
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: ICMP
            addresses: {ipv4: [10.0.0.0/8]}
    expect: allow
  - name: 15 pieces are allowed
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "1-2,3-4,5-6,7-8,9-10,11-12,13-14,15"
    expect: allow
  - name: 16 pieces are denied
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "1-2,3-4,5-6,7-8,9-10,11-12,13-14,15-16"
    expect: deny
    fields:
      - spec.inboundRules[0].ports
    says: count as 16
  - name: other syntax is denied
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "http"
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "80"
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "80,"
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "1-2-3"
    expect: deny
    fields:
      - spec.inboundRules[0].ports
      - spec.inboundRules[2].ports
      - spec.inboundRules[3].ports
    says: cannot be read
  - name: a leading zero is denied
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "080"
    expect: deny
    fields:
      - spec.inboundRules[0].ports
    says: leading zero
  - name: ports that do not exist are denied
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "0"
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "65536"
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "99999999999999999999-1"
    expect: deny
    fields:
      - spec.inboundRules[0].ports
      - spec.inboundRules[1].ports
      - spec.inboundRules[2].ports
    says: outside 1-65535
  - name: a range must rise
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "90-80"
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "80-80"
    expect: deny
    fields:
      - spec.inboundRules[0].ports
      - spec.inboundRules[1].ports
    says: does not rise
  - name: ports on ICMP are denied once
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: ICMP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "0"
    expect: deny
    fields:
      - spec.inboundRules[0].ports
    says: cannot be used with ICMP
  - name: each direction gets its own finding
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "0"
        outboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "70000"
    expect: deny
    fields:
      - spec.inboundRules[0].ports
      - spec.outboundRules[1].ports
  - name: a FirewallRule follows the same rule
    object:
      kind: FirewallRule
      spec:
        label: web
        action: ACCEPT
        protocol: IPENCAP
        addresses: {ipv4: [10.0.0.0/8]}
        ports: "80"
    expect: deny
    fields:
      - spec.ports
    says: cannot be used with IPENCAP
