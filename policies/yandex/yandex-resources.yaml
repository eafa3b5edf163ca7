# A machine has cores, memory, and a number of GPUs that Yandex Cloud offers.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: yandex-resources
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [deckhouse.io]
        apiVersions: [v1alpha1, v1]
        operations: [CREATE, UPDATE]
        resources: [yandexinstanceclasses]
  validations:
    - expression: object.spec.cores > 0
      message: >-
        a machine needs cores.
        Set cores to 2 or more.
    - expression: object.spec.memory > 0
      message: >-
        a machine needs memory.
        Give it in MiB, as in 8192.
    - expression: object.spec.?gpus.orValue(0) in [0, 1, 2, 4]
      message: >-
        no machine has this number of GPUs.
        Use 0, 1, 2 or 4.
