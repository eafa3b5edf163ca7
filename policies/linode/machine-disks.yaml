# Denies a disk whose size is not above zero.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machine-disks
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodemachines, linodemachinetemplates]
  matchConditions:
    - name: has-disks
      expression: >-
        has(object.spec) &&
        (has(object.spec.dataDisks) || has(object.spec.osDisk) || has(object.spec.template))
  variables:
    - name: spec
      expression: "has(object.spec.template) ? object.spec.template.spec : object.spec"
    - name: data
      expression: variables.spec.?dataDisks.orValue({})
    # A quantity with no minus sign, and a digit other than 0 before its unit.
    - name: positive
      expression: r'^\+?[0-9.]*[1-9][0-9.]*([A-Za-z]*|[eE][+-]?[0-9]+)$'
  # One rule for each device, so that a finding points at its own disk.
  validations:
    - expression: >-
        !has(variables.spec.osDisk) ||
        string(variables.spec.osDisk.size).matches(variables.positive)
      message: &message the size of the disk is not above zero. Write a size such as 20G.
    - expression: >-
        !has(variables.data.sdb) || string(variables.data.sdb.size).matches(variables.positive)
      message: *message
    - expression: >-
        !has(variables.data.sdc) || string(variables.data.sdc.size).matches(variables.positive)
      message: *message
    - expression: >-
        !has(variables.data.sdd) || string(variables.data.sdd.size).matches(variables.positive)
      message: *message
    - expression: >-
        !has(variables.data.sde) || string(variables.data.sde.size).matches(variables.positive)
      message: *message
    - expression: >-
        !has(variables.data.sdf) || string(variables.data.sdf.size).matches(variables.positive)
      message: *message
    - expression: >-
        !has(variables.data.sdg) || string(variables.data.sdg.size).matches(variables.positive)
      message: *message
    - expression: >-
        !has(variables.data.sdh) || string(variables.data.sdh.size).matches(variables.positive)
      message: *message
