base:
  apiVersion: k8s.ionoscloud.crossplane.io/v1alpha1
  kind: Cluster
  metadata: {name: example}
cases:
  - name: the version may change
    oldObject:
      spec:
        forProvider:
          name: main
          natGatewayIpConfig: {ip: 192.0.2.1}
    object:
      spec:
        forProvider:
          name: main
          natGatewayIpConfig: {ip: 192.0.2.1}
          k8sVersion: 1.31.2
    expect: allow
  - name: the address cannot change
    oldObject:
      spec:
        forProvider:
          name: main
          natGatewayIpConfig: {ip: 192.0.2.1}
    object:
      spec:
        forProvider:
          name: main
          natGatewayIpConfig: {ip: 192.0.2.2}
    expect: deny
    fields:
      - spec.forProvider.natGatewayIpConfig.ip
  - name: the index cannot change
    oldObject:
      spec:
        forProvider:
          name: main
          natGatewayIpConfig: {ipBlockConfig: {ipBlockIdRef: {name: a}, index: 0}}
    object:
      spec:
        forProvider:
          name: main
          natGatewayIpConfig: {ipBlockConfig: {ipBlockIdRef: {name: a}, index: 1}}
    expect: deny
    fields:
      - spec.forProvider.natGatewayIpConfig.ipBlockConfig.index
