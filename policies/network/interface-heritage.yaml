# Warns of a deprecated `heritage` that is not `Manual`, which is what any manifest is.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: interface-heritage
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodenetworkinterfaces]
  validations:
    - expression: object.?spec.?heritage.orValue('Manual') == 'Manual'
      message: >-
        heritage has no effect, since the agent knows which links it made.
        Remove it.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: interface-heritage
spec:
  policyName: interface-heritage
  validationActions: [Warn]
