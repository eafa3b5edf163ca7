# Nothing moves once it is placed. References may change, as their targets can be renamed.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-placement-immutable
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [UPDATE]
        resources: [nodepools]
      - apiGroups: [compute.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [UPDATE]
        resources: [datacenters, ipblocks, lans]
  variables:
    - name: old
      expression: oldObject.spec.forProvider
    - name: new
      expression: object.spec.forProvider
  validations:
    - expression: >-
        !variables.old.?datacenterConfig.?datacenterId.hasValue() ||
        !has(variables.new.datacenterConfig.datacenterId) ||
        variables.old.datacenterConfig.datacenterId == variables.new.datacenterConfig.datacenterId
      message: >-
        the datacenter cannot change.
        Change it back, or create another resource in the new datacenter.
    - expression: >-
        !variables.old.?clusterConfig.?clusterId.hasValue() ||
        !has(variables.new.clusterConfig.clusterId) ||
        variables.old.clusterConfig.clusterId == variables.new.clusterConfig.clusterId
      message: >-
        the cluster cannot change.
        Change it back, or create another resource in the new cluster.
    - expression: >-
        !has(variables.old.location) || !has(variables.new.location) ||
        variables.old.location == variables.new.location
      messageExpression: >-
        'location cannot change from %s to %s. Change it back, or create another one.'
          .format([variables.old.location, variables.new.location])
    - expression: >-
        !has(variables.old.size) || !has(variables.new.size) ||
        variables.old.size == variables.new.size
      messageExpression: >-
        'size cannot change from %s to %s. Change it back, or create another block.'
          .format([variables.old.size, variables.new.size])
