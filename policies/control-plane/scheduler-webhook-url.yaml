# The scheduler calls https://NAME.NAMESPACE.svc.DOMAIN:PORT/PATH/VERB, so that must be a URL.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: scheduler-webhook-url
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [kubeschedulerwebhookconfigurations]
  validations:
    - expression: >-
        object.webhooks.all(webhook,
          webhook.clientConfig.service.name.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$'))
      message: >-
        the name cannot be part of a host name.
        Use at most 63 characters, with no dash at either end.
    - expression: >-
        object.webhooks.all(webhook,
          webhook.clientConfig.service.namespace.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$'))
      message: >-
        the namespace cannot be part of a host name.
        Use at most 63 characters, with no dash at either end.
    - expression: >-
        object.webhooks.all(webhook, !webhook.?filterVerb.orValue('').matches('[?#[:space:]]'))
      message: >-
        the verb cannot end the path of a URL.
        Remove any white space, question mark or hash sign.
    - expression: >-
        object.webhooks.all(webhook, !webhook.?prioritizeVerb.orValue('').matches('[?#[:space:]]'))
      message: >-
        the verb cannot end the path of a URL.
        Remove any white space, question mark or hash sign.
    - expression: >-
        object.webhooks.all(webhook, !webhook.?preemptVerb.orValue('').matches('[?#[:space:]]'))
      message: >-
        the verb cannot end the path of a URL.
        Remove any white space, question mark or hash sign.
