# Denies a firewall that comes to more than 25 Linode rules. Each rule, inline or referenced, takes
# one for every 255 addresses of each family.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: firewall-rule-count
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
    # What is missing is reported as a reference, and counts for nothing here.
    - name: referenced
      expression: >-
        (object.spec.?inboundRuleRefs.orValue([]) + object.spec.?outboundRuleRefs.orValue([]))
          .map(ref, lookup('FirewallRule',
            ref.?namespace.orValue(variables.home), ref.?name.orValue('')))
          .map(found, found != null && has(found.spec), found.spec)
    - name: rules
      expression: >-
        object.spec.?inboundRules.orValue([]) + object.spec.?outboundRules.orValue([]) +
        variables.referenced
    # For each rule, everything that gives it addresses.
    - name: sources
      expression: >-
        variables.rules.map(rule, [?rule.?addresses] + rule.?addressSetRefs.orValue([])
          .map(ref, lookup('AddressSet',
            ref.?namespace.orValue(variables.home), ref.?name.orValue('')))
          .map(found, found != null && has(found.spec), found.spec))
    # For each rule and family, its addresses.
    - name: lists
      expression: >-
        variables.sources.map(sources, ['ipv4', 'ipv6'].map(family,
          sources.map(source, family in source, source[family]).flatten())).flatten()
    - name: withDuplicates
      expression: >-
        size(variables.lists.map(addresses, lists.range((size(addresses) + 254) / 255)).flatten())
    # Dropping duplicates is slow, so it waits until the firewall seems too large.
    - name: total
      expression: >-
        size(variables.lists
          .map(addresses, addresses.map(address,
            address.contains('/') ? address : address + (address.contains(':') ? '/128' : '/32')))
          .map(addresses, lists.range((size(addresses.distinct()) + 254) / 255)).flatten())
  validations:
    - expression: variables.withDuplicates <= 25 || variables.total <= 25
      messageExpression: >-
        'the firewall comes to ' + string(variables.total) + ' Linode rules, and may have 25. ' +
        'Merge rules or addresses: a rule takes one for every 255 addresses of each family.'
