# Indexes pick an address for each node, and a spare for the node being rebuilt.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-pool-indexes
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodepools]
  matchConditions:
    - name: picks-every-address-by-index
      expression: >-
        has(object.spec.forProvider.publicIpsConfigs) &&
        object.spec.forProvider.publicIpsConfigs != null &&
        [object.spec.forProvider.publicIpsConfigs].all(config,
          config.?ips.orValue([]) == [] && config.?ipsBlockConfigs.orValue([]) != [] &&
          config.ipsBlockConfigs.all(block, block.?indexes.orValue([]) != []))
  variables:
    - name: mostNodes
      expression: >-
        object.spec.forProvider.?autoScaling.?maxNodeCount
          .orValue(object.spec.forProvider.nodeCount)
    - name: blocks
      expression: object.spec.forProvider.publicIpsConfigs.ipsBlockConfigs
  validations:
    - expression: >-
        variables.mostNodes <
          size(variables.blocks.map(block, block.indexes.distinct()).flatten())
      messageExpression: >-
        'the pool needs %d different public addresses, and its indexes pick %d. %s'.format([
          variables.mostNodes + 1,
          size(variables.blocks.map(block, block.indexes.distinct()).flatten()),
          'Pick one for each node there can be, and a spare for rebuilding a node.'])
