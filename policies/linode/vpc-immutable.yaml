# Denies changing the `ipv4` of a subnet, or the `ipv6Range` of a VPC or a subnet.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: vpc-immutable
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [UPDATE]
        resources: [linodevpcs]
  matchConditions:
    - name: spec-changed
      expression: has(object.spec) && has(oldObject.spec) && object.spec != oldObject.spec
  variables:
    - name: before
      expression: oldObject.spec.?subnets.orValue([]).filter(old, has(old.label) && has(old.ipv4))
  validations:
    - expression: object.spec.?ipv6Range.orValue([]) == oldObject.spec.?ipv6Range.orValue([])
      message: the ipv6Range of a VPC cannot change. Undo that, or create a new VPC.
    - expression: >-
        object.spec.?subnets.orValue([]).all(subnet,
          !has(subnet.label) || !has(subnet.ipv4) ||
          variables.before.all(old, old.label != subnet.label || old.ipv4 == subnet.ipv4))
      message: >-
        the range of a subnet cannot change.
        Undo that, or replace the subnet by giving it a new label too.
    - expression: >-
        object.spec.?subnets.orValue([]).all(subnet,
          variables.before.all(old, old.ipv4 != subnet.?ipv4.orValue('') ||
            old.?ipv6Range.orValue([]) == subnet.?ipv6Range.orValue([])))
      message: the ipv6Range of a subnet cannot change. Undo that, or add another subnet.
