# A pool with fixed addresses has one for each node, and a spare for the node being rebuilt.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-pool-public-ips
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodepools]
  matchConditions:
    - name: has-fixed-addresses
      expression: >-
        has(object.spec.forProvider.publicIpsConfigs) &&
        object.spec.forProvider.publicIpsConfigs != null
  variables:
    - name: mostNodes
      expression: >-
        object.spec.forProvider.?autoScaling.?maxNodeCount
          .orValue(object.spec.forProvider.nodeCount)
    - name: ips
      expression: object.spec.forProvider.publicIpsConfigs.?ips.orValue([])
    - name: blocks
      expression: object.spec.forProvider.publicIpsConfigs.?ipsBlockConfigs.orValue([])
  validations:
    - expression: variables.ips.all(address, isIP(address) && ip(address).family() == 4)
      message: >-
        the address is not an IPv4 address.
        Write four numbers from 0 to 255 with no leading zeros or prefix length.
    - expression: variables.ips == [] || variables.mostNodes < size(variables.ips.distinct())
      messageExpression: >-
        'the pool needs %d different public addresses, and has %d. %s'.format([
          variables.mostNodes + 1, size(variables.ips.distinct()),
          'List one for each node there can be, and a spare for rebuilding a node.'])
    - expression: variables.blocks.all(block, block.?indexes.orValue([]).all(index, index >= 0))
      message: >-
        the index is negative.
        Count the addresses of a block from 0.
