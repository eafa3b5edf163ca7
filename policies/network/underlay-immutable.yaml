# Pods already hold the devices that these two fields shaped.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: underlay-immutable
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [UPDATE]
        resources: [underlaynetworks]
  matchConditions:
    - name: has-spec
      expression: has(object.spec) && has(oldObject.spec)
  validations:
    - expression: object.spec.mode == oldObject.spec.mode
      messageExpression: >-
        'mode cannot change from ' + oldObject.spec.mode + ' to ' + object.spec.mode +
        '. Change it back, or create a network with another name.'
    - expression: object.spec.autoBonding == oldObject.spec.autoBonding
      messageExpression: >-
        'autoBonding cannot change from ' + string(oldObject.spec.autoBonding) + ' to ' +
        string(object.spec.autoBonding) + '. Change it back, or create a network with another name.'
