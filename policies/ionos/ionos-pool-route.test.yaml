base:
  apiVersion: k8s.ionoscloud.crossplane.io/v1alpha1
  kind: NodePool
  metadata: {name: example}
  spec:
    forProvider: &pool
      name: workers
      clusterConfig: {clusterIdRef: {name: main}}
      datacenterConfig: {datacenterIdRef: {name: main}}
      nodeCount: 2
      coresCount: 2
      ramSize: 4096
      storageSize: 20
      storageType: SSD
      availabilityZone: AUTO
cases:
  - name: a LAN with no routes is allowed
    object:
      spec:
        forProvider:
          <<: *pool
          lans: [{lanConfig: {lanId: "1"}}]
    expect: allow
  - name: an IPv4 route is allowed
    object:
      spec:
        forProvider:
          <<: *pool
          lans:
            - lanConfig: {lanId: "1"}
              routes: [{network: 10.1.0.0/16, gatewayIp: 10.0.0.1}]
    expect: allow
  - name: host bits are allowed, as IONOS takes them
    object:
      spec:
        forProvider:
          <<: *pool
          lans:
            - lanConfig: {lanId: "1"}
              routes: [{network: 10.1.2.3/24, gatewayIp: 10.0.0.1}]
    expect: allow
  - name: an IPv6 route is allowed
    object:
      spec:
        forProvider:
          <<: *pool
          lans:
            - lanConfig: {lanId: "1"}
              routes: [{network: "fd00:1::/64", gatewayIp: "fd00::1"}]
    expect: allow
  - name: a network with no prefix length is denied
    object:
      spec:
        forProvider:
          <<: *pool
          lans:
            - lanConfig: {lanId: "1"}
              routes: [{network: 10.1.0.0, gatewayIp: 10.0.0.1}]
    expect: deny
    fields:
      - spec.forProvider.lans[0].routes[0].network
  - name: no gateway is denied
    object:
      spec:
        forProvider:
          <<: *pool
          lans:
            - lanConfig: {lanId: "1"}
              routes: [{network: 10.1.0.0/16}]
    expect: deny
    fields:
      - spec.forProvider.lans[0].routes[0].gatewayIp
  - name: a gateway with a prefix length is denied
    object:
      spec:
        forProvider:
          <<: *pool
          lans:
            - lanConfig: {lanId: "1"}
              routes: [{network: 10.1.0.0/16, gatewayIp: 10.0.0.1/24}]
    expect: deny
    fields:
      - spec.forProvider.lans[0].routes[0].gatewayIp
  - name: mixed families are denied
    object:
      spec:
        forProvider:
          <<: *pool
          lans:
            - lanConfig: {lanId: "1"}
              routes: [{network: 10.1.0.0/16, gatewayIp: "fd00::1"}]
    expect: deny
    fields:
      - spec.forProvider.lans[0].routes[0].gatewayIp
