# Each step of an operation applies to its component, and can be told from the others.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: operation-steps
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [control-plane.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [controlplaneoperations]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  validations:
    - expression: >-
        object.spec.component == 'Etcd' ||
        object.spec.steps.all(step, !(step in ['JoinEtcdCluster', 'DefragEtcd']))
      message: >-
        this step is for etcd alone.
        Remove it, or use component: Etcd.
    - expression: >-
        object.spec.component == 'KubeAPIServer' ||
        object.spec.steps.all(step, step != 'RenewSignature')
      message: >-
        this step is for the API server alone.
        Remove it, or use component: KubeAPIServer.
    - expression: object.spec.steps.distinct() == object.spec.steps
      message: >-
        a step is listed twice, and would be skipped as done the second time.
        List it once, or add another operation.
