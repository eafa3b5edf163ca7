# Denies adding or removing `vpcRef`, `vpcID` or `nodeBalancerFirewallRef`, and switching `useVlan`
# or `enableVPCBackends` by adding or removing it.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cluster-immutable
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [UPDATE]
        resources: [linodeclusters, linodeclustertemplates]
  matchConditions:
    - name: spec-changed
      expression: has(object.spec) && has(oldObject.spec) && object.spec != oldObject.spec
  variables:
    - name: spec
      expression: "has(object.spec.template) ? object.spec.template.spec : object.spec"
    - name: old
      expression: "has(oldObject.spec.template) ? oldObject.spec.template.spec : oldObject.spec"
  # The schema compares a field only when the old and the new resource both have it.
  validations:
    - expression: has(variables.spec.vpcRef) == has(variables.old.vpcRef)
      message: vpcRef cannot be added or removed. Undo that, or create a new cluster.
    - expression: has(variables.spec.vpcID) == has(variables.old.vpcID)
      message: vpcID cannot be added or removed. Undo that, or create a new cluster.
    - expression: >-
        has(variables.spec.nodeBalancerFirewallRef) == has(variables.old.nodeBalancerFirewallRef)
      message: >-
        nodeBalancerFirewallRef cannot be added or removed. Undo that, or create a new cluster.
    - expression: >-
        variables.spec.?network.?useVlan.orValue(false) ==
        variables.old.?network.?useVlan.orValue(false)
      message: network.useVlan cannot change. Undo that, or create a new cluster.
    - expression: >-
        variables.spec.?network.?enableVPCBackends.orValue(false) ==
        variables.old.?network.?enableVPCBackends.orValue(false)
      message: network.enableVPCBackends cannot change. Undo that, or create a new cluster.
