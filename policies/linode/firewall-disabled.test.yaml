base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeFirewall
  metadata: {name: example}
cases:
  - name: an enabled firewall with rules is allowed
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
    expect: allow
  - name: a disabled firewall without rules is allowed
    object:
      spec:
        inboundRules: []
    expect: allow
  - name: leaving enabled out gets a warning
    object:
      spec:
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
    expect: warn
    fields:
      - spec.enabled
  - name: referenced rules count too
    object:
      spec:
        enabled: false
        outboundRuleRefs: [{name: web}]
    expect: warn
    fields:
      - spec.enabled
