# A source of credentials comes with the place to read, and no other.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-credentials
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [providerconfigs]
  validations:
    - expression: >-
        object.spec.credentials.source != 'Secret' || has(object.spec.credentials.secretRef)
      message: >-
        the credentials name no Secret.
        Add secretRef, with a namespace, a name and a key.
    - expression: >-
        object.spec.credentials.source != 'Environment' || has(object.spec.credentials.env)
      message: >-
        the credentials name no variable.
        Add env, with a name.
    - expression: >-
        object.spec.credentials.source != 'Filesystem' || has(object.spec.credentials.fs)
      message: >-
        the credentials name no file.
        Add fs, with a path.
    - expression: >-
        ['secretRef', 'env', 'fs'].filter(place, place in object.spec.credentials).size() < 2
      message: >-
        the credentials name several places, and only one is read.
        Keep the one that goes with the source.
