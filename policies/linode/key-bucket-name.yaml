# Denies access to a `bucketName` that no bucket can have.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: key-bucket-name
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodeobjectstoragekeys]
  validations:
    - expression: >-
        object.spec.bucketAccess.all(access,
          access.bucketName.matches('^[a-z0-9]+([.-][a-z0-9]+)*$'))
      message: >-
        no bucket can have this name.
        Use lowercase letters and digits, with single hyphens or dots between them.
