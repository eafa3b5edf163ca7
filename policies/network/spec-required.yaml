# The schemas let a resource leave out its spec, but then it asks for nothing.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: spec-required
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources:
          - clusteripaddresses
          - clusteripaddresspools
          - clusternetworks
          - ipaddresses
          - ipaddressleases
          - ipaddresspools
          - networkclasses
          - networks
          - nodenetworkinterfaces
          - underlaynetworks
  validations:
    - expression: has(object.spec)
      message: spec is missing. Add a spec that says what this resource asks for.
