base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeVPC
  metadata: {name: example}
cases:
  - name: neighbours from /1 to /29 are allowed
    object:
      spec:
        region: us-ord
        subnets:
          - {label: net-0, ipv4: 0.0.0.0/1}
          - {label: net-1, ipv4: 192.168.0.0/18}
          - {label: net-2, ipv4: 192.168.127.248/29}
    expect: allow
  - name: a subnet without a range is denied
    object:
      spec:
        region: us-ord
        subnets:
          - {label: web}
    expect: deny
    fields:
      - spec.subnets[0].ipv4
  - name: an address, a word and IPv6 are denied
    object:
      spec:
        region: us-ord
        subnets:
          - {label: net-0, ipv4: 10.0.0.0}
          - {label: net-1, ipv4: auto}
          - {label: net-2, ipv4: 10.0.0.0/24}
          - {label: net-3, ipv4: "fd00::/16"}
    expect: deny
    fields:
      - spec.subnets[0].ipv4
      - spec.subnets[1].ipv4
      - spec.subnets[3].ipv4
    says: not an IPv4 CIDR
  - name: a /0 and a /30 are denied once each
    object:
      spec:
        region: us-ord
        subnets:
          - {label: net-0, ipv4: 0.0.0.0/0}
          - {label: net-1, ipv4: 10.0.0.0/30}
    expect: deny
    fields:
      - spec.subnets[0].ipv4
      - spec.subnets[1].ipv4
    says: from 1 to 29
  - name: host bits are denied
    object:
      spec:
        region: us-ord
        subnets:
          - {label: net-0, ipv4: 10.0.0.0/24}
          - {label: net-1, ipv4: 10.0.1.9/24}
    expect: deny
    fields:
      - spec.subnets[1].ipv4
    says: Write 10.0.1.0/24.
  - name: a range inside or around the reserved one is denied
    object:
      spec:
        region: us-ord
        subnets:
          - {label: net-0, ipv4: 192.168.200.0/24}
          - {label: net-1, ipv4: 192.168.0.0/16}
    expect: deny
    fields:
      - spec.subnets[0].ipv4
      - spec.subnets[1].ipv4
    says: 192.168.128.0/17
  - name: a subnet inside another is denied
    object:
      spec:
        region: us-ord
        subnets:
          - {label: net-0, ipv4: 10.0.1.0/24}
          - {label: net-1, ipv4: 10.1.0.0/24}
          - {label: net-2, ipv4: 10.0.0.0/16}
    expect: deny
    fields:
      - spec.subnets
    says: 10.0.1.0/24 overlaps the subnet 10.0.0.0/16
  - name: the same range twice is denied once
    object:
      spec:
        region: us-ord
        subnets:
          - {label: net-0, ipv4: 10.0.0.0/24}
          - {label: net-1, ipv4: 10.0.0.0/24}
    expect: deny
    fields:
      - spec.subnets
