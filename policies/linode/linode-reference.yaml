# Warns of a reference with `uid`, `resourceVersion` or `fieldPath`, or with another `kind` or group
# than its field leads to.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: linode-reference
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodemachines, linodemachinetemplates, linodeclusters, linodeclustertemplates,
          linodefirewalls, firewallrules, linodeobjectstoragebuckets]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  variables:
    - name: spec
      expression: "has(object.spec.template) ? object.spec.template.spec : object.spec"
    - name: kinds
      expression: >-
        {'vpcRef': 'LinodeVPC', 'placementGroupRef': 'LinodePlacementGroup',
         'firewallRef': 'LinodeFirewall', 'nodeBalancerFirewallRef': 'LinodeFirewall',
         'accessKeyRef': 'LinodeObjectStorageKey', 'addressSetRefs': 'AddressSet',
         'inboundRuleRefs': 'FirewallRule', 'outboundRuleRefs': 'FirewallRule'}
    - name: inbound
      expression: object.spec.?inboundRules.orValue([])
    - name: outbound
      expression: object.spec.?outboundRules.orValue([])
    # The spec, or the inline rules, that hold such a reference.
    - name: faulty
      expression: >-
        ([variables.spec] + variables.inbound + variables.outbound).filter(holder,
          holder.exists(field, field in variables.kinds &&
            (field.endsWith('Refs') ? holder[field] : [holder[field]]).exists(ref,
              has(ref.uid) || has(ref.resourceVersion) || has(ref.fieldPath) ||
              has(ref.kind) && !(ref.kind in ['', variables.kinds[field]]) ||
              ref.?apiVersion.orValue('') != '' &&
                !ref.apiVersion.startsWith('infrastructure.cluster.x-k8s.io/'))))
  validations:
    - expression: >-
        size(variables.faulty) == 0 || variables.spec.all(field, !(variables.spec in variables.faulty))
      message: &message >-
        a uid, resourceVersion or fieldPath, or another kind or group, has no effect in a reference.
        Keep only name and namespace.
    - expression: variables.inbound.all(rule, !(rule in variables.faulty))
      message: *message
    - expression: variables.outbound.all(rule, !(rule in variables.faulty))
      message: *message
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: linode-reference
spec:
  policyName: linode-reference
  validationActions: [Warn]
