# Denies adding or removing a field that is fixed when the machine is created, such as `image` or
# `vpcRef`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machine-immutable
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [UPDATE]
        resources: [linodemachines, linodemachinetemplates]
  matchConditions:
    - name: spec-changed
      expression: has(object.spec) && has(oldObject.spec) && object.spec != oldObject.spec
  variables:
    - name: spec
      expression: "has(object.spec.template) ? object.spec.template.spec : object.spec"
    - name: old
      expression: "has(oldObject.spec.template) ? oldObject.spec.template.spec : oldObject.spec"
  # The schema compares a field only when the old and the new resource both have it.
  # rootPass is not here: machine-root-password denies adding it, and asks for its removal.
  validations:
    - expression: has(variables.spec.group) == has(variables.old.group)
      message: group cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.image) == has(variables.old.image)
      message: image cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.authorizedKeys) == has(variables.old.authorizedKeys)
      message: authorizedKeys cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.authorizedUsers) == has(variables.old.authorizedUsers)
      message: authorizedUsers cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.backupID) == has(variables.old.backupID)
      message: backupID cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.backupsEnabled) == has(variables.old.backupsEnabled)
      message: backupsEnabled cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.privateIP) == has(variables.old.privateIP)
      message: privateIP cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.diskEncryption) == has(variables.old.diskEncryption)
      message: diskEncryption cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.interfaces) == has(variables.old.interfaces)
      message: interfaces cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.linodeInterfaces) == has(variables.old.linodeInterfaces)
      message: linodeInterfaces cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.ipv6Options) == has(variables.old.ipv6Options)
      message: ipv6Options cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.networkHelper) == has(variables.old.networkHelper)
      message: networkHelper cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.firewallRef) == has(variables.old.firewallRef)
      message: firewallRef cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.placementGroupRef) == has(variables.old.placementGroupRef)
      message: placementGroupRef cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.vpcRef) == has(variables.old.vpcRef)
      message: vpcRef cannot be added or removed. Undo that, or create a new machine.
    - expression: has(variables.spec.vpcID) == has(variables.old.vpcID)
      message: vpcID cannot be added or removed. Undo that, or create a new machine.
