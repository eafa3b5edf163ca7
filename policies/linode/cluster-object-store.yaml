# Warns of a `presignedURLDuration` for an `objectStore` that has no `credentialsRef`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cluster-object-store
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodeclusters]
  validations:
    - expression: >-
        !object.?spec.?objectStore.?presignedURLDuration.hasValue() ||
        has(object.spec.objectStore.credentialsRef)
      message: >-
        the object store names no bucket, so no link is made.
        Add credentialsRef, or remove objectStore.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: cluster-object-store
spec:
  policyName: cluster-object-store
  validationActions: [Warn]
