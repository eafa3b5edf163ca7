# Autoscaling has two bounds, and the pool starts between them.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-pool-autoscaling
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodepools]
  matchConditions:
    - name: scales
      expression: has(object.spec.forProvider.autoScaling)
  variables:
    - name: bounds
      expression: object.spec.forProvider.autoScaling
  validations:
    - expression: has(variables.bounds.minNodeCount) == has(variables.bounds.maxNodeCount)
      message: >-
        autoscaling has only one bound.
        Set both minNodeCount and maxNodeCount.
    - expression: >-
        size(variables.bounds) < 2 ||
        variables.bounds.maxNodeCount >= variables.bounds.minNodeCount
      messageExpression: >-
        'minNodeCount %d is above maxNodeCount %d. Lower the first, or raise the second.'
          .format([variables.bounds.minNodeCount, variables.bounds.maxNodeCount])
    - expression: >-
        size(variables.bounds) < 2 ||
        variables.bounds.maxNodeCount < variables.bounds.minNodeCount ||
        variables.bounds.minNodeCount <= object.spec.forProvider.nodeCount &&
        variables.bounds.maxNodeCount >= object.spec.forProvider.nodeCount
      messageExpression: >-
        'nodeCount %d is outside the autoscaling bounds. Use a count from %d to %d.'.format([
          object.spec.forProvider.nodeCount,
          variables.bounds.minNodeCount, variables.bounds.maxNodeCount])
