# Denies `ports` on ICMP or IPENCAP, a port outside 1-65535 or with a leading zero, a range that
# does not rise, and more than 15 ports, where a range counts as two.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: firewall-ports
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
    - name: mistakes
      expression: >-
        variables.rules.map(rule, has(rule.ports) && rule.ports != '', {'rule': rule, 'text':
          cel.bind(ports, rule.ports.replace(', ', ','),
          cel.bind(numbers, ports.replace('-', ',').split(','),
            rule.protocol in ['ICMP', 'IPENCAP'] ?
              'cannot be used with ' + rule.protocol + '. Remove them, or use TCP or UDP.' :
            !ports.matches('^[0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*$') ?
              'cannot be read. Write ports and ranges with commas between, as in "80, 8000-8080".' :
            size(numbers) > 15 ?
              'count as ' + string(size(numbers)) + ', and a rule may have 15. ' +
              'Split the rule; a range counts as two.' :
            numbers.exists(number, number.startsWith('0') && number != '0') ?
              'have a leading zero. Remove it.' :
            numbers.exists(number, number == '0' || size(number) > 5 || int(number) > 65535) ?
              'are outside 1-65535. Use ports from 1 to 65535.' :
            ports.split(',').exists(range,
              range.contains('-') && int(range.split('-')[0]) >= int(range.split('-')[1])) ?
              'have a range that does not rise. Put the lower port first, or write one port.' :
            ''))
        }).filter(mistake, mistake.text != '')
    - name: faulty
      expression: variables.mistakes.map(mistake, mistake.rule)
  # One rule for each place, so that a finding points at its own ports.
  validations:
    - expression: variables.inbound.all(rule, !(has(rule.ports) && rule in variables.faulty))
      messageExpression: >-
        'the ports "' + variables.inbound[0].ports + '" ' +
        variables.mistakes.filter(mistake, mistake.rule == variables.inbound[0])[0].text
    - expression: variables.outbound.all(rule, !(has(rule.ports) && rule in variables.faulty))
      messageExpression: >-
        'the ports "' + variables.outbound[0].ports + '" ' +
        variables.mistakes.filter(mistake, mistake.rule == variables.outbound[0])[0].text
    - expression: "!has(object.spec.ports) || size(variables.mistakes) == 0"
      messageExpression: >-
        'the ports "' + object.spec.ports + '" ' + variables.mistakes[0].text
