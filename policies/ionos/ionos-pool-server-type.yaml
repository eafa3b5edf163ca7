# IONOS may add server types, so one that we do not know is only a warning.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-pool-server-type
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodepools]
  validations:
    - expression: >-
        object.spec.forProvider.?serverType.orValue('') in ['', 'DedicatedCore', 'VCPU']
      message: >-
        the server type is not a known one.
        Use DedicatedCore or VCPU.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: ionos-pool-server-type
spec:
  policyName: ionos-pool-server-type
  validationActions: [Warn]
