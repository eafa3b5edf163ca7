# Denies a `rootPass`, which everyone who can read the repository would know.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machine-root-password
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodemachines, linodemachinetemplates]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  variables:
    - name: spec
      expression: "has(object.spec.template) ? object.spec.template.spec : object.spec"
  validations:
    - expression: "!has(variables.spec.rootPass) || variables.spec.rootPass == ''"
      message: >-
        rootPass puts a password in the repository.
        Remove it and use authorizedKeys, and change the password if it was ever pushed.
