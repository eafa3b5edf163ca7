# Denies a value in `data` or `stringData` that is not encrypted with SOPS.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: secret-plain-text
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [secrets]
  variables:
    # SOPS leaves an empty value as it is.
    - name: encrypted
      expression: r'^(ENC\[AES256_GCM,data:\S*\])?$'
  validations:
    # In `{password:hunter2}`, which lacks a space, the value is null and the secret is in the key.
    - expression: >-
        object.?data.orValue({}).all(key, value,
          value == null ? key.matches('^[-._a-zA-Z0-9]+$') : value.matches(variables.encrypted))
      message: &message >-
        this value of the Secret is not encrypted.
        Encrypt the file with SOPS, and change the value if it was ever pushed.
    - expression: >-
        object.?stringData.orValue({}).all(key, value,
          value == null ? key.matches('^[-._a-zA-Z0-9]+$') : value.matches(variables.encrypted))
      message: *message
    - expression: >-
        !object.metadata.?annotations[?'kubectl.kubernetes.io/last-applied-configuration']
          .orValue('').matches('"(data|stringData)"')
      message: >-
        kubectl left a copy of the Secret's values in this annotation.
        Remove it, and change the values if they were ever pushed.
