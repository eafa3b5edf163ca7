base:
  apiVersion: k8s.ionoscloud.crossplane.io/v1alpha1
  kind: Cluster
  metadata: {name: example}
cases:
  - name: a public cluster needs only a name
    object:
      spec:
        forProvider:
          name: main
    expect: allow
  - name: a whole private cluster is allowed
    object:
      spec:
        forProvider:
          name: main
          public: false
          location: de/fra
          natGatewayIpConfig: {ip: 192.0.2.1}
          nodeSubnet: 10.16.0.0/16
    expect: allow
  - name: a private cluster with no site is denied
    object:
      spec:
        forProvider:
          name: main
          public: false
          natGatewayIpConfig: {ip: 192.0.2.1}
    expect: deny
    fields:
      - spec.forProvider.public
    says: Set location
  - name: a private cluster with no gateway is denied
    object:
      spec:
        forProvider:
          name: main
          public: false
          location: de/fra
    expect: deny
    fields:
      - spec.forProvider.public
    says: NAT gateway
  - name: a malformed gateway is denied
    object:
      spec:
        forProvider:
          name: main
          natGatewayIpConfig: {ip: 192.0.2}
    expect: deny
    fields:
      - spec.forProvider.natGatewayIpConfig.ip
  - name: a negative index is denied
    object:
      spec:
        forProvider:
          name: main
          natGatewayIpConfig: {ipBlockConfig: {ipBlockIdRef: {name: a}, index: -1}}
    expect: deny
    fields:
      - spec.forProvider.natGatewayIpConfig.ipBlockConfig.index
  - name: a /24 for the nodes is denied
    object:
      spec:
        forProvider:
          name: main
          nodeSubnet: 10.16.0.0/24
    expect: deny
    fields:
      - spec.forProvider.nodeSubnet
  - name: a host name in the allow list is denied
    object:
      spec:
        forProvider:
          name: main
          apiSubnetAllowList: [192.0.2.7, 192.0.2.0/24, office]
    expect: deny
    fields:
      - spec.forProvider.apiSubnetAllowList[2]
