# A private cluster has a site and a way out, and every address of a cluster is well formed.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-cluster-network
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [clusters]
  variables:
    - name: cluster
      expression: object.spec.forProvider
  validations:
    - expression: variables.cluster.public || variables.cluster.?location.orValue('') != ''
      message: >-
        a private cluster needs a site.
        Set location, as in de/fra.
    - expression: >-
        variables.cluster.public || size(variables.cluster.?natGatewayIpConfig.orValue({})) > 0
      message: >-
        a private cluster needs an address for its NAT gateway.
        Set ip or ipBlockConfig under natGatewayIpConfig.
    - expression: >-
        !variables.cluster.?natGatewayIpConfig.?ip.hasValue() ||
        isIP(variables.cluster.natGatewayIpConfig.ip)
      message: >-
        the address of the NAT gateway is malformed.
        Write a reserved address with no prefix length.
    - expression: variables.cluster.?natGatewayIpConfig.?ipBlockConfig.?index.orValue(0) >= 0
      message: >-
        the index is negative.
        Count the addresses of a block from 0.
    - expression: >-
        !has(variables.cluster.nodeSubnet) || isCIDR(variables.cluster.nodeSubnet) &&
        cidr(variables.cluster.nodeSubnet).ip().family() == 4 &&
        cidr(variables.cluster.nodeSubnet).prefixLength() == 16
      message: >-
        the node subnet is not an IPv4 /16.
        Write one such as 10.16.0.0/16.
    - expression: >-
        variables.cluster.?apiSubnetAllowList.orValue([]).all(entry, isIP(entry) || isCIDR(entry))
      message: >-
        the entry is neither an address nor a subnet.
        Write it like 192.0.2.7 or 192.0.2.0/24.
