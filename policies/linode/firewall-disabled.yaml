# Warns of a firewall that has rules but is not enabled, which is the default.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: firewall-disabled
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodefirewalls]
  validations:
    - expression: >-
        object.spec.enabled ||
        ['inboundRules', 'inboundRuleRefs', 'outboundRules', 'outboundRuleRefs'].all(field,
          size(object.spec[?field].orValue([])) == 0)
      message: "the firewall is disabled, so its rules filter nothing. Set enabled: true."
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: firewall-disabled
spec:
  policyName: firewall-disabled
  validationActions: [Warn]
