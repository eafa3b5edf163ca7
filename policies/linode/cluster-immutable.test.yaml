base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeCluster
  metadata: {name: example}
cases:
  - name: a new cluster may have any of the fields
    object:
      spec:
        region: us-ord
        vpcID: 7
    expect: allow
  - name: another field may be added
    oldObject:
      spec:
        region: us-ord
        vpcID: 7
    object:
      spec:
        region: us-ord
        vpcID: 7
        network: {subnetName: web}
    expect: allow
  - name: writing out a default is allowed
    oldObject:
      spec:
        region: us-ord
    object:
      spec:
        region: us-ord
        network: {useVlan: false}
    expect: allow
  - name: adding a VPC is denied
    oldObject:
      spec:
        region: us-ord
    object:
      spec:
        region: us-ord
        vpcRef: {name: prod}
    expect: deny
    fields:
      - spec.vpcRef
  - name: removing a VPC is denied
    oldObject:
      spec:
        region: us-ord
        vpcID: 7
    object:
      spec:
        region: us-ord
    expect: deny
    fields:
      - spec.vpcID
  - name: adding a firewall is denied
    oldObject:
      spec:
        region: us-ord
    object:
      spec:
        region: us-ord
        nodeBalancerFirewallRef: {name: edge}
    expect: deny
    fields:
      - spec.nodeBalancerFirewallRef
  - name: adding a VLAN is denied
    oldObject:
      spec:
        region: us-ord
    object:
      spec:
        region: us-ord
        network: {useVlan: true}
    expect: deny
    fields:
      - spec.network.useVlan
  - name: removing the network block cannot switch VPC backends off
    oldObject:
      spec:
        region: us-ord
        network: {enableVPCBackends: true}
    object:
      spec:
        region: us-ord
    expect: deny
    fields:
      - spec.network.enableVPCBackends
  - name: a template follows the same rule
    oldObject:
      kind: LinodeClusterTemplate
      spec:
        template:
          spec:
            region: us-ord
    object:
      kind: LinodeClusterTemplate
      spec:
        template:
          spec:
            region: us-ord
            vpcID: 7
    expect: deny
    fields:
      - spec.template.spec.vpcID
