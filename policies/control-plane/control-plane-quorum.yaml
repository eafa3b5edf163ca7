# Two etcd members have no quorum to spare.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: control-plane-quorum
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [reconciler.gitops]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [controlplanes]
  validations:
    - expression: size(object.spec.nodes) != 2
      message: >-
        with two members, etcd stops when either does, so it is neither adopted nor changed.
        Add a third node, which may be an arbiter.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: control-plane-quorum
spec:
  policyName: control-plane-quorum
  validationActions: [Warn]
