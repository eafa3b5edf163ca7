# Denies a name with a dot.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: vpc-name
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodevpcs]
  validations:
    - expression: "!object.metadata.name.contains('.')"
      message: the name of a VPC cannot have a dot. Use letters, digits and single hyphens.
