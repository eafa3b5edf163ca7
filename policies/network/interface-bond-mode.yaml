# The bond mode annotation is on a bond, and names a mode that the agent sets up.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: interface-bond-mode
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
        has(object.spec) && has(object.metadata.annotations) &&
        'reconciler.gitops/bond-mode' in object.metadata.annotations
  variables:
    - name: mode
      expression: object.metadata.annotations['reconciler.gitops/bond-mode']
  validations:
    - expression: variables.mode in ['active-backup', '802.3ad']
      messageExpression: >-
        'the bond mode "' + variables.mode + '" is not supported.' +
        ' Use active-backup, or 802.3ad for LACP.'
    - expression: object.spec.type == 'Bond'
      message: only a Bond has a bond mode. Remove the annotation reconciler.gitops/bond-mode.
