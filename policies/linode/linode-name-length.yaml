# Denies a name of fewer than 3 or more than 32 characters.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: linode-name-length
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources:
          - linodeclusters
          - linodefirewalls
          - linodemachines
          - linodeobjectstoragebuckets
          - linodeobjectstoragekeys
          - linodeplacementgroups
          - linodevpcs
  validations:
    - expression: cel.bind(length, size(object.metadata.name), length >= 3 && length <= 32)
      message: the name is too short or too long for a Linode label. Use 3 to 32 characters.
