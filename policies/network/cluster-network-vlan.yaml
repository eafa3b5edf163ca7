# A cluster network has a VLAN id exactly when it is tagged.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cluster-network-vlan
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [clusternetworks]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  validations:
    - expression: object.spec.type == 'Access' || has(object.spec.vlan)
      message: >-
        a tagged network needs a VLAN id.
        Set spec.vlan.id, or use type: Access for an untagged network.
    - expression: object.spec.type != 'Access' || !has(object.spec.vlan)
      message: >-
        an untagged network cannot have a VLAN id.
        Remove spec.vlan, or use type: VLAN.
