# Denies an `ipv6Range`, of the VPC or of a subnet, that is not `auto`, a prefix length or an IPv6
# CIDR.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: vpc-ipv6-range
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodevpcs]
  validations:
    - expression: >-
        object.spec.?ipv6Range.orValue([]).all(entry,
          !has(entry.range) || entry.range == 'auto' ||
          entry.range.startsWith('/') && isCIDR('::' + entry.range) ||
          entry.range.contains(':') && isCIDR(entry.range))
      message: &message >-
        the range is not an IPv6 range.
        Write auto, a prefix length such as /52, or a CIDR such as 2001:db8::/52.
    - expression: >-
        object.spec.?subnets.orValue([]).all(subnet, subnet.?ipv6Range.orValue([]).all(entry,
          !has(entry.range) || entry.range == 'auto' ||
          entry.range.startsWith('/') && isCIDR('::' + entry.range) ||
          entry.range.contains(':') && isCIDR(entry.range)))
      message: *message
