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
    - expression: object.?data.orValue({}).all(key, value, value.matches(variables.encrypted))
      message: &message >-
        this value of the Secret is not encrypted.
        Encrypt the file with SOPS or move the Secret to the secrets directory,
        and change the value if it was ever pushed.
    - expression: object.?stringData.orValue({}).all(key, value, value.matches(variables.encrypted))
      message: *message
