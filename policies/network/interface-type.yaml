# An interface has the block of its type, and no other.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: interface-type
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodenetworkinterfaces]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  variables:
    # Every setting of a NIC is optional, so it may leave out its block.
    - name: hasOwnBlock
      expression: object.spec.type == 'NIC' || object.spec.type.lowerAscii() in object.spec
  validations:
    - expression: variables.hasOwnBlock
      messageExpression: >-
        'a ' + object.spec.type + ' interface needs spec.' + object.spec.type.lowerAscii() +
        '. Add that block, or change the type.'
    - expression: "!variables.hasOwnBlock || object.spec.type == 'NIC' || !has(object.spec.nic)"
      message: only a NIC interface can have spec.nic. Remove that block, or change the type.
    - expression: "!variables.hasOwnBlock || object.spec.type == 'VLAN' || !has(object.spec.vlan)"
      message: only a VLAN interface can have spec.vlan. Remove that block, or change the type.
    - expression: "!variables.hasOwnBlock || object.spec.type == 'Bond' || !has(object.spec.bond)"
      message: only a Bond interface can have spec.bond. Remove that block, or change the type.
    - expression: "!variables.hasOwnBlock || object.spec.type == 'Bridge' || !has(object.spec.bridge)"
      message: only a Bridge interface can have spec.bridge. Remove that block, or change the type.
