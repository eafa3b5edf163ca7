# Denies a name of fewer than 3 or more than 58 characters.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machine-template-name
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodemachinetemplates]
  validations:
    - expression: size(object.metadata.name) >= 3 && size(object.metadata.name) <= 58
      message: the name is too short or too long for a machine template. Use 3 to 58 characters.
