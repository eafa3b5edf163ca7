# Denies a generated Secret of the resource-set type without a `format`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: key-format
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodeobjectstoragekeys]
  validations:
    - expression: >-
        size(object.spec.generatedSecret.?format.orValue({})) > 0 ||
        size(object.spec.?secretDataFormat.orValue({})) > 0 ||
        object.spec.generatedSecret.type != 'addons.cluster.x-k8s.io/resource-set'
      message: >-
        a resource set has no default entries.
        Put its manifests in generatedSecret.format, or use type: Opaque.
    - expression: >-
        object.spec.?secretType.orValue('Opaque') == 'Opaque' ||
        has(object.spec.generatedSecret.format) || has(object.spec.secretDataFormat)
      message: a resource set has no default entries. Put its manifests in generatedSecret.format.
