base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeMachine
  metadata: {name: example}
cases:
  - name: the kind and group of the target may be spelt out
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        vpcRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2, kind: LinodeVPC, name: prod}
    expect: allow
  - name: another kind gets a warning
    object:
      spec: {region: us-ord, type: g6-standard-2, vpcRef: {kind: LinodeFirewall, name: prod}}
    expect: warn
    fields: [spec.vpcRef]
  - name: another group gets a warning
    object:
      spec: {region: us-ord, type: g6-standard-2, firewallRef: {apiVersion: v1, name: edge}}
    expect: warn
    fields: [spec.firewallRef]
  - name: a uid gets a warning in a template too
    object:
      kind: LinodeClusterTemplate
      spec: {template: {spec: {region: us-ord, vpcRef: {name: prod, uid: "7"}}}}
    expect: warn
    fields: [spec.template.spec.vpcRef]
  - name: a path into an address set gets a warning
    object:
      kind: LinodeFirewall
      spec:
        enabled: true
        inboundRules:
          - label: web
            action: ACCEPT
            protocol: TCP
            ports: "443"
            addressSetRefs: [{name: office, fieldPath: spec.ipv4}]
    expect: warn
    fields: ["spec.inboundRules[0]"]
