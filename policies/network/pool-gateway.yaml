# A gateway is a host in the network of its entry.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pool-gateway
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [ipaddresspools, clusteripaddresspools]
  matchConditions:
    - name: has-spec-within-limit
      expression: has(object.spec) && size(object.spec.pools) <= 4096
  variables:
    # The entries with a sound network. The policy pool-network reports the others.
    - name: entries
      expression: >-
        object.spec.pools.filter(entry,
          has(entry.network) && isCIDR(entry.network) && cidr(entry.network).ip().family() == 4)
  validations:
    - expression: >-
        object.spec.pools.all(entry, entry.?routes.orValue([]).all(route,
          !has(route.via) || isIP(route.via) && ip(route.via).family() == 4))
      message: >-
        the gateway is not an IPv4 address.
        Write four numbers from 0 to 255 with no leading zeros or prefix length, as in 10.0.0.1.
    - expression: >-
        variables.entries.all(entry, entry.?routes.orValue([]).all(route,
          !has(route.via) || !isIP(route.via) || ip(route.via).family() != 4 ||
          cidr(entry.network).containsIP(route.via)))
      message: >-
        the gateway is outside the subnet.
        Use the address that the router has in this network.
    - expression: >-
        variables.entries.all(entry, entry.?routes.orValue([]).all(route,
          !has(route.via) || cidr(entry.network).prefixLength() > 30 ||
          route.via != string(cidr(entry.network).masked().ip())))
      message: >-
        the gateway is the network address of the subnet.
        Use the address that the router has in this network.
    # Inverting a broadcast address, whose host bits are all ones, leaves no host bit set.
    - expression: >-
        variables.entries.all(entry, entry.?routes.orValue([]).all(route,
          !has(route.via) || !isIP(route.via) || !cidr(entry.network).containsIP(route.via) ||
          cidr(entry.network).prefixLength() > 30 ||
          [route.via.split('.')].all(octets,
            [cidr('%d.%d.%d.%d/%d'.format([
              255 - int(octets[0]), 255 - int(octets[1]), 255 - int(octets[2]),
              255 - int(octets[3]), cidr(entry.network).prefixLength()
            ]))].all(inverse, inverse != inverse.masked()))))
      message: >-
        the gateway is the broadcast address of the subnet.
        Use the address that the router has in this network.
