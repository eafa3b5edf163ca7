# A group can reach its size, and can replace its machines.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: node-group-scale
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [deckhouse.io]
        apiVersions: [v1alpha1, v1alpha2, v1]
        operations: [CREATE, UPDATE]
        resources: [nodegroups]
  matchConditions:
    - name: has-cloud-instances
      expression: has(object.spec.cloudInstances)
  variables:
    - name: cloud
      expression: object.spec.cloudInstances
  validations:
    - expression: variables.cloud.maxPerZone >= variables.cloud.minPerZone
      messageExpression: >-
        'minPerZone %d is above maxPerZone %d. Lower the first, or raise the second.'
          .format([variables.cloud.minPerZone, variables.cloud.maxPerZone])
    - expression: >-
        variables.cloud.maxUnavailablePerZone > 0 || variables.cloud.maxSurgePerZone > 0
      message: >-
        no machine could ever be replaced.
        Set maxSurgePerZone or maxUnavailablePerZone to 1 or more.
    - expression: >-
        !has(variables.cloud.zones) || variables.cloud.zones.distinct() == variables.cloud.zones
      message: >-
        a zone is listed twice.
        List it once, and set the number of machines with minPerZone.
