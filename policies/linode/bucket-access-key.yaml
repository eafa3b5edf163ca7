# Warns of an `accessKeyRef` on a bucket that leaves out `forceDeleteBucket`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: bucket-access-key
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodeobjectstoragebuckets]
  validations:
    - expression: has(object.spec.forceDeleteBucket) || !has(object.spec.accessKeyRef)
      message: >-
        accessKeyRef has no effect, since it only empties the bucket for a forced deletion.
        Remove it, or set forceDeleteBucket.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: bucket-access-key
spec:
  policyName: bucket-access-key
  validationActions: [Warn]
