# Denies a subnet label that is missing, is used twice, or has anything but letters, digits and
# single hyphens.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: vpc-subnet-label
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
  variables:
    - name: labels
      expression: object.spec.subnets.map(subnet, has(subnet.label), subnet.label)
  validations:
    - expression: object.spec.subnets.all(subnet, has(subnet.label))
      message: "the subnet has no label. Add one, such as label: default."
    - expression: >-
        object.spec.subnets.all(subnet,
          !has(subnet.label) ||
          subnet.label.matches('^[A-Za-z0-9-]+$') && !subnet.label.contains('--'))
      message: Linode refuses this subnet label. Use letters, digits and single hyphens.
    - expression: size(variables.labels.distinct()) == size(variables.labels)
      messageExpression: >-
        'more than one subnet has the label ' +
        variables.labels.filter(label, !variables.labels.exists_one(other, other == label))[0] +
        '. Give each subnet its own label.'
