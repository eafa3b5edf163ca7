# Warns of a target that is given in several ways, as in an export from Crossplane. One counts.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-target-effect
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [clusters, nodepools]
      - apiGroups: [compute.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [lans]
  variables:
    - name: wanted
      expression: object.spec.forProvider
    - name: addresses
      expression: >-
        variables.wanted.?publicIpsConfigs.orValue(null) == null
          ? {} : variables.wanted.publicIpsConfigs
  validations:
    - expression: size(variables.wanted.?datacenterConfig.orValue({})) < 2
      message: &message >-
        the target is given in several ways, and only the first of id, reference and selector counts.
        Keep one.
    - expression: size(variables.wanted.?clusterConfig.orValue({})) < 2
      message: *message
    - expression: size(variables.wanted.?pcc.orValue({})) < 2
      message: *message
    - expression: variables.wanted.?lans.orValue([]).all(lan, size(lan.?lanConfig.orValue({})) < 2)
      message: *message
    - expression: >-
        variables.addresses.?ipsBlockConfigs.orValue([]).all(block,
          size(block) - (has(block.indexes) ? 1 : 0) < 2)
      message: *message
    # One of its fields is the index.
    - expression: size(variables.wanted.?natGatewayIpConfig.?ipBlockConfig.orValue({})) < 3
      message: *message
    - expression: size(variables.wanted.?natGatewayIpConfig.orValue({})) < 2
      message: ipBlockConfig has no effect, since ip comes first. Keep one.
    - expression: >-
        size(variables.addresses.?ips.orValue([])) == 0 ||
        size(variables.addresses.?ipsBlockConfigs.orValue([])) == 0
      message: ipsBlockConfigs has no effect, since ips comes first. Keep one.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: ionos-target-effect
spec:
  policyName: ionos-target-effect
  validationActions: [Warn]
