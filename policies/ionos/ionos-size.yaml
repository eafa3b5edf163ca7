# The counts that the schema leaves unbounded are ones that can be ordered.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-size
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodepools]
      - apiGroups: [compute.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [ipblocks]
  validations:
    - expression: object.spec.forProvider.?coresCount.orValue(1) >= 1
      message: >-
        a node needs a core.
        Set coresCount to 1 or more.
    # With autoscaling, the policy ionos-pool-autoscaling bounds the count.
    - expression: >-
        object.spec.forProvider.?autoScaling.?minNodeCount.hasValue() ||
        object.spec.forProvider.?nodeCount.orValue(0) >= 0
      message: >-
        the number of nodes is negative.
        Set nodeCount to the number of nodes to have.
    - expression: object.spec.forProvider.?size.orValue(1) >= 1
      message: >-
        the block has no address.
        Set size to 1 or more.
