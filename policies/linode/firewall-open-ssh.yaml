# Warns of an inbound rule, inline or referenced, that accepts TCP port 22 from 0.0.0.0/0 or ::/0.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: firewall-open-ssh
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodefirewalls]
  variables:
    - name: home
      expression: string(object.metadata.?namespace.orValue('default'))
    - name: inline
      expression: object.spec.?inboundRules.orValue([])
    - name: refs
      expression: object.spec.?inboundRuleRefs.orValue([])
    # What a reference finds may be missing or malformed, which is reported elsewhere.
    - name: referenced
      expression: >-
        variables.refs
          .map(ref, lookup('FirewallRule',
            ref.?namespace.orValue(variables.home), ref.?name.orValue('')))
          .map(found, found != null && has(found.spec), found.spec)
    - name: acceptingSSH
      expression: >-
        (variables.inline + variables.referenced).filter(rule,
          rule.?action.orValue('') == 'ACCEPT' && rule.?protocol.orValue('') == 'TCP' &&
          (!has(rule.ports) || rule.ports == '' || type(rule.ports) == string &&
          rule.ports.split(',').exists(piece,
            cel.bind(ends, piece.trim().split('-'),
              ends == ['22'] ||
              size(ends) == 2 && ends.all(end, end.matches('^[0-9]{1,5}$')) &&
              int(ends[0]) <= 22 && int(ends[1]) >= 22))))
    - name: open
      expression: >-
        variables.acceptingSSH.filter(rule,
          ([?rule.?addresses] + rule.?addressSetRefs.orValue([])
            .map(ref, lookup('AddressSet',
              ref.?namespace.orValue(variables.home), ref.?name.orValue('')))
            .map(found, found != null && has(found.spec), found.spec)
          ).exists(source,
            [source.?ipv4.orValue([]), source.?ipv6.orValue([])].flatten().exists(address,
              type(address) == string && address.endsWith('/0') && isCIDR(address))))
  validations:
    - expression: variables.inline.all(rule, !(rule in variables.open))
      message: &message >-
        the rule opens SSH to the whole internet.
        Accept port 22 only from addresses that you know.
    - expression: >-
        size(variables.open) == 0 || variables.refs.all(ref, cel.bind(found,
          lookup('FirewallRule',
            ref.?namespace.orValue(variables.home), ref.?name.orValue('')),
          found == null || !has(found.spec) || !(found.spec in variables.open)))
      message: *message
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: firewall-open-ssh
spec:
  policyName: firewall-open-ssh
  validationActions: [Warn]
