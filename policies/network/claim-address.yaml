# A claim names an address exactly when it is static.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: claim-address
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [ipaddresses, clusteripaddresses]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  validations:
    - expression: object.spec.type != 'Static' || has(object.spec.static)
      message: >-
        a static claim needs an address.
        Set spec.static.ip, or use type: Auto.
    - expression: object.spec.type != 'Auto' || !has(object.spec.static)
      message: >-
        an automatic claim cannot name its address.
        Remove spec.static, or use type: Static.
    - expression: >-
        !has(object.spec.static) || object.spec.type != 'Static' ||
        isIP(object.spec.static.ip) && !object.spec.static.ip.contains(':')
      message: >-
        the address is not an IPv4 address.
        Write four numbers from 0 to 255 with no leading zeros or prefix length, as in 10.0.0.7.
