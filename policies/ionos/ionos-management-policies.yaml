# The actions are one of the fifteen sets that Crossplane supports.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-management-policies
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [clusters, nodepools]
      - apiGroups: [compute.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [datacenters, ipblocks, lans]
  matchConditions:
    - name: lists-actions
      expression: >-
        !(object.spec.managementPolicies in [['*'], []])
  variables:
    - name: actions
      expression: object.spec.managementPolicies
  validations:
    - expression: >-
        !('*' in variables.actions) || sets.equivalent(variables.actions, ['*'])
      message: >-
        "*" cannot be combined with other actions.
        Keep it alone, or list each action.
    - expression: >-
        '*' in variables.actions || 'Observe' in variables.actions
      message: >-
        nothing can be managed without being observed.
        Add Observe.
    - expression: >-
        sets.intersects(variables.actions, ['*', 'Create']) ||
        !sets.contains(variables.actions, ['Observe', 'Delete']) ||
        !sets.intersects(variables.actions, ['Update', 'LateInitialize'])
      message: >-
        without Create, Delete can be combined only with Observe.
        Add Create, or remove Delete.
