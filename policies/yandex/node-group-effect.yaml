# Warns of what a group asks for in vain: settings for its nodes, or machines of another cloud.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: node-group-effect
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [deckhouse.io]
        apiVersions: [v1alpha1, v1alpha2, v1]
        operations: [CREATE, UPDATE]
        resources: [nodegroups]
  validations:
    - expression: object.spec.all(field, field in ['nodeType', 'cloudInstances'])
      message: >-
        the field has no effect, since machines are made but not set up as nodes.
        Remove it, and prepare them in their image.
    - expression: >-
        !has(object.spec.cloudInstances) ||
        object.spec.cloudInstances.classReference.kind == 'YandexInstanceClass'
      message: >-
        no machine is made for this group, since only Yandex Cloud's classes are driven.
        Use kind: YandexInstanceClass, or make the machines by other means.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: node-group-effect
spec:
  policyName: node-group-effect
  validationActions: [Warn]
