# A cluster or a node pool has a name that IONOS accepts.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-name
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [clusters, nodepools]
  validations:
    - expression: size(object.spec.forProvider.name) <= 63
      messageExpression: >-
        'the name has ' + string(size(object.spec.forProvider.name)) +
        ' characters, and may have 63. Shorten it.'
    - expression: >-
        object.spec.forProvider.name.matches('^([a-zA-Z0-9]([-_.a-zA-Z0-9]*[a-zA-Z0-9])?)?$')
      message: >-
        IONOS refuses this name.
        Use letters and digits, with dashes, underscores or dots only between them.
