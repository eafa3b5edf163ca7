# Denies a name with two hyphens in a row.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: linode-name-hyphens
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources:
          - linodefirewalls
          - linodemachines
          - linodemachinetemplates
          - linodeobjectstoragebuckets
          - linodevpcs
  # Kubernetes' own rule for names already keeps out capitals, and punctuation at either end.
  validations:
    - expression: "!object.metadata.name.contains('--')"
      message: a Linode label cannot have two hyphens in a row. Use one hyphen.
