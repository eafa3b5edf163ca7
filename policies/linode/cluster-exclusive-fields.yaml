# Denies `vpcRef` with `vpcID` or `useVlan`, and `nodeBalancerFirewallRef` with
# `nodeBalancerFirewallID`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cluster-exclusive-fields
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodeclusters, linodeclustertemplates]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  variables:
    - name: spec
      expression: "has(object.spec.template) ? object.spec.template.spec : object.spec"
  validations:
    - expression: "!has(variables.spec.vpcRef) || !has(variables.spec.vpcID)"
      message: vpcID and vpcRef both name the VPC. Remove one of them.
    - expression: "!has(variables.spec.vpcRef) || !variables.spec.?network.?useVlan.orValue(false)"
      message: a cluster cannot use both a VLAN and a VPC. Remove useVlan or vpcRef.
    - expression: >-
        !has(variables.spec.nodeBalancerFirewallRef) ||
        !variables.spec.?network.?nodeBalancerFirewallID.hasValue()
      message: >-
        nodeBalancerFirewallID and nodeBalancerFirewallRef both name the firewall.
        Remove one of them.
