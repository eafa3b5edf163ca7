base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeCluster
  metadata: {name: example}
cases:
  - name: references alone are allowed
    object:
      spec:
        region: us-ord
        vpcRef: {name: prod}
        nodeBalancerFirewallRef: {name: edge}
        network: {useVlan: false}
    expect: allow
  - name: ids alone are allowed
    object:
      spec:
        region: us-ord
        vpcID: 7
        network: {nodeBalancerFirewallID: 8}
    expect: allow
  - name: a VPC named twice is denied
    object:
      spec:
        region: us-ord
        vpcRef: {name: prod}
        vpcID: 7
    expect: deny
    fields:
      - spec.vpcID
  - name: a VLAN with a VPC is denied
    object:
      spec:
        region: us-ord
        vpcRef: {name: prod}
        network: {useVlan: true}
    expect: deny
    fields:
      - spec.network.useVlan
  - name: a firewall named twice is denied
    object:
      spec:
        region: us-ord
        nodeBalancerFirewallRef: {name: edge}
        network: {nodeBalancerFirewallID: 8}
    expect: deny
    fields:
      - spec.network.nodeBalancerFirewallID
  - name: a template follows the same rule
    object:
      kind: LinodeClusterTemplate
      spec:
        template:
          spec:
            region: us-ord
            vpcRef: {name: prod}
            vpcID: 7
    expect: deny
    fields:
      - spec.template.spec.vpcID
  - name: a template without a spec is allowed
    object:
      kind: LinodeClusterTemplate
    expect: allow
