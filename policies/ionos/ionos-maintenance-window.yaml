# A maintenance window is a day and a time, spelt as IONOS reads them.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-maintenance-window
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [clusters, nodepools]
  matchConditions:
    - name: has-window
      expression: has(object.spec.forProvider.maintenanceWindow)
  variables:
    - name: window
      expression: object.spec.forProvider.maintenanceWindow
  validations:
    - expression: has(variables.window.dayOfTheWeek) == has(variables.window.time)
      message: >-
        the maintenance window is incomplete.
        Set both dayOfTheWeek and time, or neither.
    - expression: >-
        !has(variables.window.dayOfTheWeek) || variables.window.dayOfTheWeek in
          ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']
      message: >-
        this is not a day of the week.
        Write its English name in full, as in Sunday.
    - expression: >-
        !has(variables.window.time) || variables.window.time.matches(
          '^([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](Z|[+-][0-9]{2}:?[0-9]{2})?$')
      message: >-
        this is not a time of day.
        Write hours, minutes and seconds, as in "03:00:00Z".
