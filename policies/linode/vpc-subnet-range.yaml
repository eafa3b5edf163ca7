# Denies a subnet whose `ipv4` is missing, is not a CIDR from /1 to /29, has host bits set, or
# overlaps another subnet or 192.168.128.0/17.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: vpc-subnet-range
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodevpcs]
  matchConditions:
    - name: has-subnets
      expression: has(object.spec.subnets)
  # Each list holds the subnets that passed the rule before, so that a mistake is reported once.
  variables:
    - name: written
      expression: object.spec.subnets.filter(subnet, has(subnet.ipv4))
    - name: parsed
      expression: >-
        variables.written.filter(subnet, isCIDR(subnet.ipv4) && !subnet.ipv4.contains(':'))
    - name: sized
      expression: >-
        variables.parsed.filter(subnet,
          cel.bind(length, int(subnet.ipv4.split('/')[1]), length >= 1 && length <= 29))
    - name: canonical
      expression: variables.sized.filter(subnet, string(cidr(subnet.ipv4).masked()) == subnet.ipv4)
    - name: usable
      expression: >-
        variables.canonical.filter(subnet,
          subnet.ipv4.startsWith('10.') ||
          !cidr(subnet.ipv4).containsIP('192.168.128.0') &&
          !cidr('192.168.128.0/17').containsCIDR(subnet.ipv4))
    # Two CIDRs overlap only if they are the same, or differ in length and one holds the other.
    - name: overlaps
      expression: >-
        variables.usable.transformList(i, outer,
          variables.usable.transformList(j, inner,
            i != j && (outer.ipv4 == inner.ipv4 ||
              !inner.ipv4.endsWith('/' + outer.ipv4.split('/')[1]) &&
              cidr(outer.ipv4).containsCIDR(inner.ipv4)),
            'the subnet ' + inner.ipv4 + ' overlaps the subnet ' + outer.ipv4)).flatten()
  validations:
    - expression: size(variables.written) == size(object.spec.subnets)
      message: "the subnet has no IPv4 range. Add one, such as ipv4: 10.0.0.0/24."
    - expression: size(variables.parsed) == size(variables.written)
      message: >-
        the range is not an IPv4 CIDR. Write an address and a prefix length, as in 10.0.0.0/24.
    - expression: size(variables.sized) == size(variables.parsed)
      message: the subnet is too large or too small. Use a prefix length from 1 to 29.
    - expression: size(variables.canonical) == size(variables.sized)
      messageExpression: >-
        'the range ' + variables.sized[0].ipv4 + ' has host bits set. ' +
        'Write ' + string(cidr(variables.sized[0].ipv4).masked()) + '.'
    - expression: size(variables.usable) == size(variables.canonical)
      message: >-
        the subnet overlaps 192.168.128.0/17, which Linode keeps for private IPs.
        Use a range outside it, such as 10.0.0.0/24.
    - expression: size(variables.overlaps) == 0
      messageExpression: variables.overlaps[0] + '. Move or shrink one of them.'
