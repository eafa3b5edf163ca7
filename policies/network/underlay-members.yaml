# An underlay network selects its cards.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: underlay-members
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [underlaynetworks]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  validations:
    - expression: size(object.spec.memberNodeNetworkInterfaces) > 0
      message: >-
        the network has no cards.
        Add a labelSelector to memberNodeNetworkInterfaces.
    - expression: object.spec.memberNodeNetworkInterfaces.all(member, has(member.labelSelector))
      message: >-
        the member selects no card.
        Give it a labelSelector with matchLabels, or remove it.
