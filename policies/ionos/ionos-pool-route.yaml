# A route leads to a subnet through a gateway of the same family.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-pool-route
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodepools]
  matchConditions:
    - name: has-lans
      expression: has(object.spec.forProvider.lans)
  validations:
    - expression: >-
        object.spec.forProvider.lans.all(lan, lan.?routes.orValue([]).all(route,
          has(route.network) && isCIDR(route.network)))
      message: >-
        the route has no valid network.
        Set network to an address with a prefix length, as in 10.1.0.0/16.
    - expression: >-
        object.spec.forProvider.lans.all(lan, lan.?routes.orValue([]).all(route,
          has(route.gatewayIp) && isIP(route.gatewayIp)))
      message: >-
        the route has no valid gateway.
        Set gatewayIp to an address with no prefix length, as in 10.0.0.1.
    - expression: >-
        object.spec.forProvider.lans.all(lan, lan.?routes.orValue([]).all(route,
          !isCIDR(route.?network.orValue('')) || !isIP(route.?gatewayIp.orValue('')) ||
          cidr(route.network).ip().family() == ip(route.gatewayIp).family()))
      message: >-
        the route mixes IPv4 and IPv6.
        Use a gateway of the same family as the network.
