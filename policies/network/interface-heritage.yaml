# Warns of `heritage`, which Deckhouse has deprecated and nothing reads.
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
    - expression: "!has(object.spec) || !has(object.spec.heritage)"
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
