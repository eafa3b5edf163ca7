# A lease names a claim and a network that could belong together.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: lease-references
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [ipaddressleases]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  variables:
    - name: claim
      expression: object.spec.ipAddressRef
    - name: network
      expression: object.spec.networkRef
    - name: claimNamespace
      expression: variables.claim.?namespace.orValue('')
    - name: networkNamespace
      expression: variables.network.?namespace.orValue('')
  validations:
    - expression: variables.claim.kind != 'IPAddress' || variables.claimNamespace != ''
      message: >-
        the reference to the claim has no namespace.
        Set spec.ipAddressRef.namespace to the namespace of the IPAddress.
    - expression: variables.network.kind != 'Network' || variables.networkNamespace != ''
      message: >-
        the reference to the network has no namespace.
        Set spec.networkRef.namespace to the namespace of the Network.
    - expression: variables.claim.kind != 'ClusterIPAddress' || variables.network.kind != 'Network'
      messageExpression: >-
        'ClusterIPAddress ' + variables.claim.name + ' cannot have an address on Network ' +
        variables.network.name + '. Name a ClusterNetwork, or an IPAddress as the claim.'
    - expression: >-
        variables.claim.kind != 'IPAddress' || variables.network.kind != 'Network' ||
        variables.claimNamespace == '' || variables.networkNamespace == '' ||
        variables.claimNamespace == variables.networkNamespace
      messageExpression: >-
        'an IPAddress in ' + variables.claimNamespace + ' cannot have an address on a Network in ' +
        variables.networkNamespace + '. Give both references the same namespace.'
