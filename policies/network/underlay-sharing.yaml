# A shared underlay network says how its NICs are divided.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: underlay-sharing
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [underlaynetworks]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  validations:
    - expression: object.spec.mode != 'Shared' || has(object.spec.shared)
      message: >-
        a shared underlay network needs spec.shared.
        Add spec.shared.sriov, or use mode: Dedicated.
    - expression: >-
        !object.spec.?shared.?sriov.?enabled.orValue(false) ||
        object.spec.shared.sriov.?numVFs.orValue(0) > 0
      message: >-
        SR-IOV is enabled with no virtual functions.
        Set numVFs to 1 or more.
