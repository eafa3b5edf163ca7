# A VLAN interface has an id that exists.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: interface-vlan
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodenetworkinterfaces]
  matchConditions:
    - name: is-vlan
      expression: has(object.spec) && object.spec.type == 'VLAN' && has(object.spec.vlan)
  validations:
    - expression: object.spec.vlan.id >= 1 && object.spec.vlan.id <= 4094
      message: the VLAN id is outside 1-4094. Use an id from 1 to 4094.
