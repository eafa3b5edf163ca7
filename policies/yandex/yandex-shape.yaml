# The published shapes of the standard platforms. Others exist, so this only warns.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: yandex-shape
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [deckhouse.io]
        apiVersions: [v1alpha1, v1]
        operations: [CREATE, UPDATE]
        resources: [yandexinstanceclasses]
  matchConditions:
    - name: has-cores-and-memory
      expression: object.spec.cores > 0 && object.spec.memory > 0
  variables:
    - name: platforms
      expression: >-
        {
          'standard-v1': {'fractions': [5, 20, 100], 'cores': 32, 'gibPerCore': 8},
          'standard-v2': {'fractions': [5, 20, 50, 100], 'cores': 80, 'gibPerCore': 16},
          'standard-v3': {'fractions': [20, 50, 100], 'cores': 96, 'gibPerCore': 16}
        }
    - name: platform
      expression: >-
        object.apiVersion == 'deckhouse.io/v1'
          ? object.spec.?platformID.orValue('standard-v3')
          : object.spec.?platformID.orValue('standard-v2')
    - name: isStandard
      expression: variables.platform in variables.platforms
    - name: offer
      expression: variables.platforms[variables.platform]
    - name: fraction
      expression: object.spec.?coreFraction.orValue(100)
    - name: hasFraction
      expression: variables.offer.fractions.exists(offered, offered == variables.fraction)
    - name: hasCores
      expression: >-
        variables.fraction < 100 ? object.spec.cores in [2, 4] :
        variables.offer.cores >= object.spec.cores &&
        object.spec.cores % (object.spec.cores <= 16 ? 2 : 4) == 0
    - name: stepPerCore
      expression: >-
        variables.fraction < 100 ? 512 : 1024
    - name: gibByCores
      expression: >-
        object.spec.cores *
        (variables.fraction == 5 ? 2 : variables.fraction < 100 ? 4 : variables.offer.gibPerCore)
    - name: gibCeiling
      expression: >-
        object.spec.cores <= 32 ? 320 : 640
    - name: mostMemory
      expression: >-
        1024 * (variables.platform == 'standard-v3' && variables.gibByCores > variables.gibCeiling
          ? variables.gibCeiling : variables.gibByCores)
  validations:
    - expression: variables.isStandard || object.spec.?gpus.orValue(0) > 0
      message: >-
        the shapes of this platform are not known, so cores and memory are not checked.
        Check its spelling: the known ones are standard-v1, standard-v2 and standard-v3.
    - expression: >-
        !variables.isStandard || !(object.spec.?gpus.orValue(0) in [1, 2, 4])
      messageExpression: >-
        'the platform ' + variables.platform + ' has no GPUs. Set platformID to one that has.'
    - expression: >-
        !variables.isStandard || variables.hasFraction
      messageExpression: >-
        '%s does not offer a core fraction of %d. Use one of %s.'
          .format([variables.platform, variables.fraction, variables.offer.fractions])
    - expression: >-
        !variables.isStandard || !variables.hasFraction || variables.hasCores
      messageExpression: >-
        '%s does not offer %d cores at a fraction of %d. %s'.format([
          variables.platform, object.spec.cores, variables.fraction,
          variables.fraction < 100 ? 'Use 2 or 4.' :
          'Use an even number up to 16, or a multiple of 4 up to %d.'
            .format([variables.offer.cores])])
    - expression: >-
        !variables.isStandard || !variables.hasFraction || !variables.hasCores ||
        variables.platform == 'standard-v2' && variables.fraction == 5 &&
          object.spec.cores * 256 == object.spec.memory ||
        object.spec.memory % (object.spec.cores * variables.stepPerCore) == 0 &&
          variables.mostMemory >= object.spec.memory
      messageExpression: >-
        '%s does not offer %d MiB with %d cores at a fraction of %d. %s'.format([
          variables.platform, object.spec.memory, object.spec.cores, variables.fraction,
          'Use a multiple of %d, up to %d.'.format([
            object.spec.cores * variables.stepPerCore, variables.mostMemory])])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: yandex-shape
spec:
  policyName: yandex-shape
  validationActions: [Warn]
