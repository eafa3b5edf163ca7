# Warns of a bucket that anyone can write to.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: bucket-public-write
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodeobjectstoragebuckets]
  validations:
    - expression: object.spec.acl != 'public-read-write'
      message: >-
        anyone on the internet can write to this bucket, and delete from it.
        Use acl: private or public-read, and give each writer a LinodeObjectStorageKey.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: bucket-public-write
spec:
  policyName: bucket-public-write
  validationActions: [Warn]
