# Denies `vpcID` with `vpcRef`, `firewallID` with `firewallRef`, `linodeInterfaces` with
# `interfaces` or `privateIP: true`, and `interfaces` with `interfaceGeneration: linode`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machine-exclusive-fields
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodemachines, linodemachinetemplates]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  variables:
    - name: spec
      expression: "has(object.spec.template) ? object.spec.template.spec : object.spec"
  validations:
    - expression: "!has(variables.spec.vpcID) || !has(variables.spec.vpcRef)"
      message: vpcID and vpcRef both name the VPC. Remove one of them.
    - expression: >-
        !has(variables.spec.firewallID) || !has(variables.spec.firewallRef) ||
        variables.spec.firewallID == 0
      message: firewallID and firewallRef both name the firewall. Remove one of them.
    - expression: >-
        !has(variables.spec.linodeInterfaces) || size(variables.spec.linodeInterfaces) == 0 ||
        size(variables.spec.?interfaces.orValue([])) == 0
      message: a machine cannot have both linodeInterfaces and interfaces. Remove one of them.
    - expression: >-
        !has(variables.spec.linodeInterfaces) || size(variables.spec.linodeInterfaces) == 0 ||
        !variables.spec.?privateIP.orValue(false)
      message: >-
        a machine with linodeInterfaces cannot have a private IP.
        Remove privateIP, or use interfaces.
    - expression: >-
        size(variables.spec.?interfaces.orValue([])) == 0 ||
        variables.spec.interfaceGeneration != 'linode'
      message: >-
        interfaces are of the older generation.
        Use linodeInterfaces, or remove interfaceGeneration.
