# Labels follow the rules of Yandex Cloud, which are stricter than those of Kubernetes.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: yandex-labels
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [deckhouse.io]
        apiVersions: [v1alpha1, v1]
        operations: [CREATE, UPDATE]
        resources: [yandexinstanceclasses]
  matchConditions:
    - name: has-labels
      expression: has(object.spec.additionalLabels)
  variables:
    - name: labels
      expression: object.spec.additionalLabels
    - name: badKeys
      expression: variables.labels.filter(key, !key.matches(r'^[a-z][-_./\\@0-9a-z]{0,62}$'))
    - name: keysOfBadValues
      expression: >-
        variables.labels.filter(key,
          !variables.labels[key].matches(r'^[-_./\\@0-9a-z]{0,63}$'))
  validations:
    - expression: size(variables.labels) <= 64
      messageExpression: >-
        'there are ' + string(size(variables.labels)) + ' labels, and a machine may have 64. ' +
        'Remove some, and leave room for those that mark who owns it.'
    - expression: variables.badKeys == []
      messageExpression: >-
        'Yandex Cloud refuses the label key "' + variables.badKeys.sort().join('", "') + '". ' +
        r'Start with a lowercase letter, and use at most 63 of a-z, 0-9 and -_./\@ in all.'
    - expression: variables.keysOfBadValues == []
      messageExpression: >-
        'Yandex Cloud refuses the value of the label ' +
        variables.keysOfBadValues.sort().join(', ') +
        r'. Use at most 63 of a-z, 0-9 and -_./\@ in all.'
