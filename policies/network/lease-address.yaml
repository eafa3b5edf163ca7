# A lease reserves one IPv4 address.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: lease-address
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [ipaddressleases]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  validations:
    - expression: has(object.spec.ip)
      message: the lease has no address. Set spec.ip to the address that it reserves.
    - expression: "!has(object.spec.ip) || isIP(object.spec.ip) && ip(object.spec.ip).family() == 4"
      message: >-
        the address is not an IPv4 address.
        Write four numbers from 0 to 255 with no leading zeros or prefix length, as in 10.0.0.7.
