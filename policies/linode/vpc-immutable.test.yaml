base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeVPC
  metadata: {name: example}
cases:
  - name: a subnet may get a new label, and another may be added
    oldObject:
      spec: &one
        region: us-ord
        subnets: [{label: front, ipv4: 10.0.0.0/24}]
    object:
      spec:
        region: us-ord
        subnets: [{label: public, ipv4: 10.0.0.0/24}, {label: back, ipv4: 10.0.1.0/24}]
    expect: allow
  - name: a subnet may be replaced by one with another label and range
    oldObject: {spec: *one}
    object:
      spec:
        region: us-ord
        subnets: [{label: wide, ipv4: 10.0.0.0/16}]
    expect: allow
  - name: widening a subnet is denied
    oldObject: {spec: *one}
    object:
      spec:
        region: us-ord
        subnets: [{label: front, ipv4: 10.0.0.0/16}]
    expect: deny
    fields: ["spec.subnets[0].ipv4"]
  - name: adding IPv6 to a subnet is denied, even with a new label
    oldObject: {spec: *one}
    object:
      spec:
        region: us-ord
        subnets: [{label: public, ipv4: 10.0.0.0/24, ipv6Range: [{range: /56}]}]
    expect: deny
    fields: ["spec.subnets[0].ipv6Range"]
  - name: adding IPv6 to a VPC is denied
    oldObject:
      spec: {region: us-ord}
    object:
      spec: {region: us-ord, ipv6Range: [{range: auto}]}
    expect: deny
    fields: [spec.ipv6Range]
