# Denies a rule with no address, of its own or in its address sets. Such a rule would never reach
# the firewall.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: firewall-empty-rule
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodefirewalls, firewallrules]
  variables:
    - name: inbound
      expression: object.spec.?inboundRules.orValue([])
    - name: outbound
      expression: object.spec.?outboundRules.orValue([])
    - name: rules
      expression: >-
        object.kind == 'FirewallRule' ? [object.spec] : variables.inbound + variables.outbound
    - name: home
      expression: string(object.metadata.?namespace.orValue('default'))
    # A set that is missing is reported as a reference, so it does not count as empty.
    - name: empty
      expression: >-
        variables.rules.filter(rule,
          size(rule.?addresses.?ipv4.orValue([])) == 0 &&
          size(rule.?addresses.?ipv6.orValue([])) == 0 &&
          rule.?addressSetRefs.orValue([])
            .map(ref, lookup('AddressSet',
              ref.?namespace.orValue(variables.home), ref.?name.orValue('')))
            .all(found, found != null && has(found.spec) &&
              size(found.spec.?ipv4.orValue([])) + size(found.spec.?ipv6.orValue([])) == 0))
  validations:
    - expression: variables.inbound.all(rule, !(rule in variables.empty))
      message: &message >-
        the rule has no address, so it matches nothing.
        Add addresses or an address set that has some; 0.0.0.0/0 and ::/0 match everyone.
    - expression: variables.outbound.all(rule, !(rule in variables.empty))
      message: *message
    - expression: "!has(object.spec.label) || size(variables.empty) == 0"
      message: *message
