# Warns of `resolve: IfNotPresent` on a name, and of any `policy` for the secret store.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-resolve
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
        resources: [datacenters, ipblocks, lans]
  variables:
    - name: wanted
      expression: object.spec.forProvider
    - name: addresses
      expression: >-
        variables.wanted.?publicIpsConfigs.orValue(null) == null
          ? {} : variables.wanted.publicIpsConfigs
  validations:
    - expression: object.spec.?providerConfigRef.?policy.?resolve.orValue('') != 'IfNotPresent'
      message: &message >-
        IfNotPresent has no effect on a name, which is looked up on every pass. Remove it.
    - expression: >-
        variables.wanted.?datacenterConfig.?datacenterIdRef.?policy.?resolve.orValue('')
          != 'IfNotPresent'
      message: *message
    - expression: >-
        variables.wanted.?clusterConfig.?clusterIdRef.?policy.?resolve.orValue('') != 'IfNotPresent'
      message: *message
    - expression: >-
        variables.wanted.?natGatewayIpConfig.?ipBlockConfig.?ipBlockIdRef.?policy.?resolve
          .orValue('') != 'IfNotPresent'
      message: *message
    - expression: >-
        variables.wanted.?lans.orValue([]).all(lan,
          lan.?lanConfig.?lanIdRef.?policy.?resolve.orValue('') != 'IfNotPresent')
      message: *message
    - expression: >-
        variables.addresses.?ipsBlockConfigs.orValue([]).all(block,
          block.?ipBlockIdRef.?policy.?resolve.orValue('') != 'IfNotPresent')
      message: *message
    - expression: "!object.spec.?publishConnectionDetailsTo.?configRef.?policy.hasValue()"
      message: a policy has no effect on the secret store, which always exists. Remove it.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: ionos-resolve
spec:
  policyName: ionos-resolve
  validationActions: [Warn]
