base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeFirewall
  metadata: {name: example}
cases:
  - name: SSH from a known network is allowed
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "22"
    expect: allow
  - name: other ports may be open
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [0.0.0.0/0]}
            ports: 1-21, 23-80, 220, 2222
    expect: allow
  - name: dropping, UDP and outbound rules are allowed
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: DROP
            protocol: TCP
            addresses: {ipv4: [0.0.0.0/0]}
            ports: "22"
          - label: web
            action: ACCEPT
            protocol: UDP
            addresses: {ipv4: [0.0.0.0/0]}
            ports: "22"
        outboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [0.0.0.0/0]}
            ports: "22"
    expect: allow
  - name: port 22 from everywhere gets a warning
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "22"
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [0.0.0.0/0]}
            ports: 80, 22
    expect: warn
    fields:
      - spec.inboundRules[1]
  - name: a range around port 22 gets a warning
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv6: ["::/0"]}
            ports: 20-30
    expect: warn
    fields:
      - spec.inboundRules[0]
  - name: no ports means every port
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [0.0.0.0/0]}
    expect: warn
    fields:
      - spec.inboundRules[0]
  - name: what is missing is left to the check of references
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "22"
            addressSetRefs: [{name: office}]
        inboundRuleRefs: [{name: ssh}]
    expect: allow
  - name: a set that holds everyone gets a warning
    resources:
      - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: AddressSet
        metadata: {name: office}
        spec:
          ipv4: [0.0.0.0/0]
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            ports: "22"
            addressSetRefs: [{name: office}]
    expect: warn
    fields:
      - spec.inboundRules[0]
  - name: a referenced rule gets a warning
    resources:
      - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: FirewallRule
        metadata: {name: web}
        spec:
          label: web
          action: ACCEPT
          protocol: TCP
          addresses: {ipv4: [10.0.0.0/8]}
      - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: FirewallRule
        metadata: {name: ssh}
        spec:
          label: web
          action: ACCEPT
          protocol: TCP
          ports: "22"
          addressSetRefs: [{name: office}]
      - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: AddressSet
        metadata: {name: office}
        spec:
          ipv6: ["::/0"]
    object:
      spec:
        enabled: true
        inboundRuleRefs: [{name: web}, {name: ssh}]
    expect: warn
    fields:
      - spec.inboundRuleRefs[1].name
  - name: a set in another namespace is followed
    resources:
      - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: AddressSet
        metadata: {name: office, namespace: shared}
        spec:
          ipv4: [0.0.0.0/0]
    object:
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            addresses: {ipv4: [10.0.0.0/8]}
            ports: "22"
            addressSetRefs: [{name: office, namespace: shared}]
    expect: warn
    fields:
      - spec.inboundRules[0]
  - name: the same rule is allowed outbound
    resources:
      - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: FirewallRule
        metadata: {name: ssh}
        spec:
          label: web
          action: ACCEPT
          protocol: TCP
          addresses: {ipv4: [0.0.0.0/0]}
          ports: "22"
    object:
      spec:
        enabled: true
        outboundRuleRefs: [{name: ssh}]
    expect: allow
