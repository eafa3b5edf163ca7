base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeFirewall
  metadata: {name: example}
cases:
  - name: one family is enough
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
            addresses: {ipv6: ["fd00::/8"]}
    expect: allow
  - name: a rule without addresses is denied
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
    expect: deny
    fields:
      - spec.inboundRules[1]
  - name: empty lists are denied
    object:
      spec:
        enabled: true
        outboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [], ipv6: []}
            addressSetRefs: []
    expect: deny
    fields:
      - spec.outboundRules[0]
  - name: a FirewallRule follows the same rule
    object:
      kind: FirewallRule
      spec:
        label: web
        action: ACCEPT
        protocol: TCP
    expect: deny
    fields:
      - spec.label
  - name: a missing set is left to the check of references
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addressSetRefs: [{name: office}]
    expect: allow
  - name: addresses from a set are enough
    resources:
      - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: AddressSet
        metadata: {name: office}
        spec:
          ipv4: [192.0.2.0/24]
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addressSetRefs: [{name: office}]
    expect: allow
  - name: an empty set is denied
    resources:
      - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: AddressSet
        metadata: {name: office}
        spec:
          ipv4: []
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addressSetRefs: [{name: office}]
    expect: deny
    fields:
      - spec.inboundRules[0]
