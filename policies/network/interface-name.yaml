# A bond or a bridge has a name that Linux accepts.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: interface-name
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodenetworkinterfaces]
  matchConditions:
    - name: is-bond-or-bridge
      expression: >-
        has(object.spec) && object.spec.type in ['Bond', 'Bridge'] &&
        object.spec.type.lowerAscii() in object.spec
  variables:
    - name: name
      expression: >-
        object.spec.type == 'Bond' ? object.spec.bond.bondName : object.spec.bridge.bridgeName
  validations:
    - expression: size(bytes(variables.name)) <= 15
      message: >-
        the interface name is longer than 15 bytes.
        Shorten it, as Linux allows no more. A character outside ASCII takes two bytes or more.
    # The kernel keeps "all" and "default" for its settings, and reads % as a template.
    - expression: >-
        !(variables.name in ['', '.', '..', 'all', 'default']) &&
        !variables.name.matches('[/:%[:space:][:cntrl:]]')
      message: >-
        Linux refuses this interface name.
        Use a name such as bond0, with no slash, colon, percent sign or white space.
        It cannot be empty, ".", "..", "all" or "default".
