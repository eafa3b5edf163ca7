base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeMachine
  metadata: {name: example}
cases:
  - name: references with legacy interfaces are allowed
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        vpcRef: {name: prod}
        firewallRef: {name: edge}
        interfaces: [{purpose: public}]
        privateIP: true
    expect: allow
  - name: ids with Linode interfaces are allowed
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        vpcID: 7
        firewallID: 8
        linodeInterfaces: [{public: {}}]
        privateIP: false
    expect: allow
  - name: a firewall id of 0 names no firewall
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        firewallID: 0
        firewallRef: {name: edge}
    expect: allow
  - name: a VPC named twice is denied
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        vpcID: 7
        vpcRef: {name: prod}
    expect: deny
    fields:
      - spec.vpcRef
  - name: a firewall named twice is denied
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        firewallID: 8
        firewallRef: {name: edge}
    expect: deny
    fields:
      - spec.firewallID
  - name: both generations of interface are denied
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        linodeInterfaces: [{public: {}}]
        interfaces: [{purpose: public}]
    expect: deny
    fields:
      - spec.interfaces
  - name: Linode interfaces with a private IP are denied
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        linodeInterfaces: [{public: {}}]
        privateIP: true
    expect: deny
    fields:
      - spec.privateIP
  - name: a template follows the same rule
    object:
      kind: LinodeMachineTemplate
      spec:
        template:
          spec:
            region: us-ord
            type: g6-standard-2
            firewallID: 8
            firewallRef: {name: edge}
    expect: deny
    fields:
      - spec.template.spec.firewallID
  - name: a template without a spec is allowed
    object:
      kind: LinodeMachineTemplate
    expect: allow
  - name: older interfaces under the newer generation are denied
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        interfaces: [{purpose: public}]
        interfaceGeneration: linode
    expect: deny
    fields:
      - spec.interfaceGeneration
