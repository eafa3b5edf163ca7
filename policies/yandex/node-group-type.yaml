# A group has cloudInstances exactly when its machines are ordered from a cloud.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: node-group-type
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [deckhouse.io]
        apiVersions: [v1alpha1, v1alpha2, v1]
        operations: [CREATE, UPDATE]
        resources: [nodegroups]
  variables:
    - name: isOrdered
      expression: object.spec.nodeType in ['CloudEphemeral', 'Cloud']
  validations:
    - expression: >-
        !variables.isOrdered || has(object.spec.cloudInstances)
      message: >-
        a group of this type needs cloudInstances.
        Add it, with classReference, minPerZone and maxPerZone.
    - expression: variables.isOrdered || !has(object.spec.cloudInstances)
      message: >-
        a group of this type orders no machines.
        Remove cloudInstances, or use nodeType: CloudEphemeral (Cloud before v1).
