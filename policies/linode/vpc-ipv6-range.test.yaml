base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeVPC
  metadata: {name: example}
cases:
  - name: every form is allowed
    object:
      spec:
        region: us-ord
        ipv6Range: [{}, {range: auto}, {range: /52}, {range: "2001:db8::/52"}]
    expect: allow
  - name: anything else is denied
    object:
      spec:
        region: us-ord
        ipv6Range: [{range: /129}, {range: "52"}, {range: 10.0.0.0/8}, {range: "2001:db8::"}]
    expect: deny
    fields:
      - spec.ipv6Range[0].range
      - spec.ipv6Range[1].range
      - spec.ipv6Range[2].range
      - spec.ipv6Range[3].range
  - name: a subnet follows the same rule
    object:
      spec:
        region: us-ord
        subnets:
          - {label: web, ipv4: 10.0.0.0/24, ipv6Range: [{range: /56}, {range: /x}]}
    expect: deny
    fields:
      - spec.subnets[0].ipv6Range[1].range
