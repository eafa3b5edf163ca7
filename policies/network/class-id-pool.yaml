# A network class offers VLAN ids that exist.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: class-id-pool
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [networkclasses]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  validations:
    - expression: size(object.spec.vlan.idPool) > 0
      message: the class has no VLAN ids. Add an id or a range to idPool, such as "100-199".
    - expression: >-
        object.spec.vlan.idPool.all(range,
          range.split('-').all(id, size(id) <= 4 && int(id) >= 1 && int(id) <= 4094))
      message: a VLAN id is outside 1-4094. Use ids from 1 to 4094, of at most four digits.
    - expression: >-
        object.spec.vlan.idPool.all(range,
          !range.contains('-') ||
          range.split('-').exists(id, size(id) > 4 || int(id) < 1 || int(id) > 4094) ||
          int(range.split('-')[0]) <= int(range.split('-')[1]))
      message: the range of VLAN ids runs backwards. Put the lower id first.
