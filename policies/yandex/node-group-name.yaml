# A machine's name is its group's with two suffixes, and must fit in 63 characters.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: node-group-name
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [deckhouse.io]
        apiVersions: [v1alpha1, v1alpha2, v1]
        operations: [CREATE, UPDATE]
        resources: [nodegroups]
  validations:
    - expression: size(object.metadata.name) <= 42
      messageExpression: >-
        'the name has ' + string(size(object.metadata.name)) + ' characters, and may have 42. ' +
        'Shorten it, and leave room for the prefix of the cluster if it has one.'
