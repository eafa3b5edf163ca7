base:
  apiVersion: deckhouse.io/v1alpha1
  kind: KubeSchedulerWebhookConfiguration
  metadata: {name: example}
cases:
  - name: plain names and verbs are allowed
    object:
      webhooks:
        - weight: 1
          preemptVerb: preempt
          filterVerb: ""
          clientConfig:
            service: {name: extender, namespace: ops, port: 443, path: /}
            caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg==
    expect: allow
  - name: a dash at the end of a name is denied
    object:
      webhooks:
        - weight: 1
          clientConfig:
            service: {name: extender-, namespace: ops, port: 443, path: /}
            caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg==
    expect: deny
    fields:
      - webhooks[0].clientConfig.service.name
  - name: a dash at the start of a namespace is denied
    object:
      webhooks:
        - weight: 1
          clientConfig:
            service: {name: extender, namespace: -ops, port: 443, path: /}
            caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg==
    expect: deny
    fields:
      - webhooks[0].clientConfig.service.namespace
  - name: a space in a verb is denied
    object:
      webhooks:
        - weight: 1
          filterVerb: my filter
          clientConfig:
            service: {name: extender, namespace: ops, port: 443, path: /}
            caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg==
    expect: deny
    fields:
      - webhooks[0].filterVerb
  - name: a query in a verb is denied
    object:
      webhooks:
        - weight: 1
          prioritizeVerb: "score?all"
          clientConfig:
            service: {name: extender, namespace: ops, port: 443, path: /}
            caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg==
    expect: deny
    fields:
      - webhooks[0].prioritizeVerb
  - name: a fragment in a verb is denied
    object:
      webhooks:
        - weight: 1
          preemptVerb: "a#b"
          clientConfig:
            service: {name: extender, namespace: ops, port: 443, path: /}
            caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCg==
    expect: deny
    fields:
      - webhooks[0].preemptVerb
