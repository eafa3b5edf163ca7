# Settings that the scheduler accepts and then passes over.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: scheduler-webhook-effect
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [kubeschedulerwebhookconfigurations]
  validations:
    # The line that opens a certificate, in base64, at each of its three alignments.
    - expression: >-
        object.webhooks.all(webhook, webhook.clientConfig.caBundle.matches(
          'LS0tLS1CRUdJTiBDRVJUSUZJQ0FU|LS0tLUJFR0lOIENFUlRJRklDQVRF|LS0tQkVHSU4gQ0VSVElGSUNBVEUt'))
      messageExpression: >-
        'caBundle holds no PEM certificate, so the CA of the cluster is trusted instead. ' +
        'Give the output of `base64 -w0 ca.crt`.'
    - expression: >-
        object.webhooks.all(webhook, webhook.?preemptVerb.orValue('') != '' ||
          webhook.?prioritizeVerb.orValue('prioritize') != '' ||
          webhook.?filterVerb.orValue('filter') != '')
      message: >-
        every verb is empty, so the extender is never called.
        Set a verb, or remove the webhook.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: scheduler-webhook-effect
spec:
  policyName: scheduler-webhook-effect
  validationActions: [Warn]
