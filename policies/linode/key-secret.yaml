# Denies a generated Secret in another namespace, a name that no Secret or entry can have, and a
# `format` that is more than plain substitution.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: key-secret
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodeobjectstoragekeys]
  variables:
    - name: placeholder
      expression: >-
        r'\{\{[ \t]*\.(AccessKey|SecretKey|BucketName|BucketEndpoint|S3Endpoint)[ \t]*\}\}'
    - name: plain
      expression: r'^(\{?[^{]|' + variables.placeholder + r')*\{?$'
    - name: entry
      expression: r'^\.?[-\w][-.\w]{0,251}$'
  validations:
    - expression: >-
        object.spec.generatedSecret.?namespace.orValue('') in ['', request.namespace]
      message: a key's Secret must be in the key's own namespace. Leave this out.
    - expression: >-
        object.spec.generatedSecret.?name.orValue('').matches('^([a-z0-9][-.a-z0-9]{0,252})?$')
      message: no Secret can have this name. Use lowercase letters, digits, hyphens and dots.
    - expression: >-
        object.spec.generatedSecret.?format.orValue({}).all(name, template,
          name.matches(variables.entry) && template.matches(variables.plain))
      message: &message >-
        this entry cannot be generated.
        Name it with letters, digits and -._, and in its template use only
        {{ .AccessKey }}, {{ .SecretKey }}, {{ .BucketName }}, {{ .BucketEndpoint }} and
        {{ .S3Endpoint }}.
    - expression: >-
        object.spec.?secretDataFormat.orValue({}).all(name, template,
          name.matches(variables.entry) && template.matches(variables.plain))
      message: *message
    - expression: "!has(object.spec.secretDataFormat) || !has(object.spec.generatedSecret.format)"
      message: secretDataFormat is the old name of generatedSecret.format. Keep only one.
