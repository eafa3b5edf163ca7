# Denies an entry of `ipv4` or `ipv6` that is not an address or a CIDR of that family.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: firewall-address
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodefirewalls, firewallrules, addresssets]
  variables:
    - name: inbound
      expression: object.spec.?inboundRules.orValue([])
    - name: outbound
      expression: object.spec.?outboundRules.orValue([])
    - name: own
      expression: "has(object.spec.addresses) ? object.spec.addresses : object.spec"
  # One rule for each place and family, so that a finding points at its own address.
  validations:
    - expression: >-
        variables.own.?ipv4.orValue([]).all(address,
          !address.contains(':') && (isCIDR(address) || isIP(address)))
      message: &ipv4 >-
        this is not an IPv4 address or CIDR.
        Write one such as 192.0.2.7 or 192.0.2.0/24; IPv6 belongs under ipv6.
    - expression: >-
        variables.inbound.all(rule, rule.?addresses.?ipv4.orValue([]).all(address,
          !address.contains(':') && (isCIDR(address) || isIP(address))))
      message: *ipv4
    - expression: >-
        variables.outbound.all(rule, rule.?addresses.?ipv4.orValue([]).all(address,
          !address.contains(':') && (isCIDR(address) || isIP(address))))
      message: *ipv4
    - expression: >-
        variables.own.?ipv6.orValue([]).all(address,
          address.contains(':') && (isCIDR(address) || isIP(address)))
      message: &ipv6 >-
        this is not an IPv6 address or CIDR.
        Write one such as 2001:db8::7 or 2001:db8::/32; IPv4 belongs under ipv4.
    - expression: >-
        variables.inbound.all(rule, rule.?addresses.?ipv6.orValue([]).all(address,
          address.contains(':') && (isCIDR(address) || isIP(address))))
      message: *ipv6
    - expression: >-
        variables.outbound.all(rule, rule.?addresses.?ipv6.orValue([]).all(address,
          address.contains(':') && (isCIDR(address) || isIP(address))))
      message: *ipv6
