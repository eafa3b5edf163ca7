# The MTU annotation of an interface is a size that Linux accepts.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: interface-mtu
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodenetworkinterfaces]
  matchConditions:
    - name: is-annotated
      expression: >-
        has(object.metadata.annotations) && 'reconciler.gitops/mtu' in object.metadata.annotations
  variables:
    - name: mtu
      expression: object.metadata.annotations['reconciler.gitops/mtu']
  validations:
    - expression: >-
        variables.mtu.matches('^[0-9]{2,5}$') &&
        int(variables.mtu) >= 68 && int(variables.mtu) <= 65535
      messageExpression: >-
        'the MTU "' + variables.mtu + '" is not a number from 68 to 65535. Use one such as "9000".'
    - expression: "!object.?spec.?nic.?vf.?mtu.hasValue()"
      message: the MTU is set twice. Remove the annotation, or spec.nic.vf.mtu.
