# The boot disk has a size that its type comes in.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: yandex-disk
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [deckhouse.io]
        apiVersions: [v1alpha1, v1]
        operations: [CREATE, UPDATE]
        resources: [yandexinstanceclasses]
  variables:
    - name: comesInSteps
      expression: >-
        object.spec.?diskType.orValue('') in ['network-ssd-nonreplicated', 'network-ssd-io-m3']
  validations:
    - expression: object.spec.?diskSizeGB.orValue(1) > 0
      message: >-
        the disk has no room.
        Give its size in GiB, as in 50.
    - expression: >-
        !variables.comesInSteps || has(object.spec.diskSizeGB)
      message: >-
        this type of disk comes in multiples of 93 GB, which the default size is not.
        Set diskSizeGB to 93, 186 or another multiple.
    - expression: >-
        !variables.comesInSteps || !has(object.spec.diskSizeGB) ||
        object.spec.diskSizeGB <= 0 || object.spec.diskSizeGB % 93 == 0
      messageExpression: >-
        'a %s disk comes in multiples of 93 GB, and %d is not one. The next is %d.'.format([
          object.spec.diskType, object.spec.diskSizeGB, (object.spec.diskSizeGB / 93 + 1) * 93])
