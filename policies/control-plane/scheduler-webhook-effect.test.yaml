base:
  apiVersion: deckhouse.io/v1alpha1
  kind: KubeSchedulerWebhookConfiguration
  metadata: {name: example}
cases:
  - name: a certificate is allowed
    object:
      webhooks:
        - weight: 1
          clientConfig:
            service: {name: extender, namespace: ops, port: 443, path: /}
            caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg==
    expect: allow
  - name: a certificate one byte in is allowed
    object:
      webhooks:
        - weight: 1
          clientConfig:
            service: {name: extender, namespace: ops, port: 443, path: /}
            caBundle: Ci0tLS0tQkVHSU4gQ0VSVElGSUNBVEUtLS0tLQo=
    expect: allow
  - name: a certificate two bytes in is allowed
    object:
      webhooks:
        - weight: 1
          clientConfig:
            service: {name: extender, namespace: ops, port: 443, path: /}
            caBundle: IwotLS0tLUJFR0lOIENFUlRJRklDQVRFLS0tLS0K
    expect: allow
  - name: other bytes get a warning
    object:
      webhooks:
        - weight: 1
          clientConfig:
            service: {name: extender, namespace: ops, port: 443, path: /}
            caBundle: ABCD
    expect: warn
    fields:
      - webhooks[0].clientConfig.caBundle
    says: no PEM certificate
  - name: preempting alone is allowed
    object:
      webhooks:
        - weight: 1
          filterVerb: ""
          prioritizeVerb: ""
          preemptVerb: preempt
          clientConfig:
            service: {name: extender, namespace: ops, port: 443, path: /}
            caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg==
    expect: allow
  - name: no verb gets a warning
    object:
      webhooks:
        - weight: 1
          filterVerb: ""
          prioritizeVerb: ""
          clientConfig:
            service: {name: extender, namespace: ops, port: 443, path: /}
            caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg==
    expect: warn
    fields:
      - webhooks[0].filterVerb
