base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeVPC
  metadata: {name: example}
cases:
  - name: a VPC without subnets is allowed
    object:
      spec:
        region: us-ord
    expect: allow
  - name: different labels are allowed
    object:
      spec:
        region: us-ord
        subnets:
          - {label: Web-1, ipv4: 10.0.0.0/24}
          - {label: web-2, ipv4: 10.0.1.0/24}
    expect: allow
  - name: a subnet without a label is denied
    object:
      spec:
        region: us-ord
        subnets:
          - {ipv4: 10.0.0.0/24}
    expect: deny
    fields:
      - spec.subnets[0].label
  - name: an underscore and a double hyphen are denied
    object:
      spec:
        region: us-ord
        subnets:
          - {label: web_1, ipv4: 10.0.0.0/24}
          - {label: web, ipv4: 10.0.1.0/24}
          - {label: web--2, ipv4: 10.0.2.0/24}
    expect: deny
    fields:
      - spec.subnets[0].label
      - spec.subnets[2].label
  - name: a label used twice is denied once
    object:
      spec:
        region: us-ord
        subnets:
          - {label: data, ipv4: 10.0.0.0/24}
          - {label: web, ipv4: 10.0.1.0/24}
          - {label: web, ipv4: 10.0.2.0/24}
    expect: deny
    fields:
      - spec.subnets
    says: has the label web.
