# IONOS cannot update these, and its Crossplane provider would ignore the edit in silence.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-pool-immutable
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [UPDATE]
        resources: [nodepools]
  variables:
    - name: old
      expression: oldObject.spec.forProvider
    - name: new
      expression: object.spec.forProvider
  validations:
    - expression: variables.old.name == variables.new.name
      messageExpression: >-
        'name cannot change from %s to %s. Change it back, or create another pool.'
          .format([variables.old.name, variables.new.name])
    - expression: variables.old.coresCount == variables.new.coresCount
      messageExpression: >-
        'coresCount cannot change from %s to %s. Change it back, or create another pool.'
          .format([variables.old.coresCount, variables.new.coresCount])
    - expression: variables.old.ramSize == variables.new.ramSize
      messageExpression: >-
        'ramSize cannot change from %s to %s. Change it back, or create another pool.'
          .format([variables.old.ramSize, variables.new.ramSize])
    - expression: variables.old.storageSize == variables.new.storageSize
      messageExpression: >-
        'storageSize cannot change from %s to %s. Change it back, or create another pool.'
          .format([variables.old.storageSize, variables.new.storageSize])
    - expression: variables.old.storageType == variables.new.storageType
      messageExpression: >-
        'storageType cannot change from %s to %s. Change it back, or create another pool.'
          .format([variables.old.storageType, variables.new.storageType])
    - expression: variables.old.availabilityZone == variables.new.availabilityZone
      messageExpression: >-
        'availabilityZone cannot change from %s to %s. Change it back, or create another pool.'
          .format([variables.old.availabilityZone, variables.new.availabilityZone])
    # Writing down the family that the cloud chose, or leaving it out again, changes nothing.
    - expression: >-
        !has(variables.old.cpuFamily) || !has(variables.new.cpuFamily) ||
        variables.old.cpuFamily == variables.new.cpuFamily
      messageExpression: >-
        'cpuFamily cannot change from %s to %s. Change it back, or create another pool.'
          .format([variables.old.cpuFamily, variables.new.cpuFamily])
