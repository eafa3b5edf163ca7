# A bond or a bridge selects its members.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: interface-members
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodenetworkinterfaces]
  matchConditions:
    - name: is-bond-or-bridge
      expression: >-
        has(object.spec) && object.spec.type in ['Bond', 'Bridge'] &&
        object.spec.type.lowerAscii() in object.spec
  variables:
    - name: members
      expression: >-
        object.spec.type == 'Bond'
          ? object.spec.bond.memberNetworkInterfaces
          : object.spec.bridge.memberNetworkInterfaces
  validations:
    - expression: size(variables.members) > 0
      message: >-
        the interface has no members.
        Add a labelSelector to memberNetworkInterfaces.
    - expression: variables.members.all(member, has(member.labelSelector))
      message: >-
        the member selects no interface.
        Give it a labelSelector with matchLabels, or remove it.
