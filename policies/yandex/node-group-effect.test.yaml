base:
  apiVersion: deckhouse.io/v1
  kind: NodeGroup
  metadata: {name: example}
cases:
  - name: a group that only orders machines is allowed
    object:
      spec:
        nodeType: CloudEphemeral
        cloudInstances:
          classReference: {kind: YandexInstanceClass, name: worker}
          minPerZone: 1
          maxPerZone: 3
    expect: allow
  - name: each setting for the nodes gets a warning
    object:
      spec: {nodeType: Static, nodeTemplate: {labels: {tier: web}}, kubelet: {maxPods: 110}}
    expect: warn
    fields: [spec.nodeTemplate, spec.kubelet]
  - name: a class of another cloud gets a warning
    object:
      spec:
        nodeType: CloudEphemeral
        cloudInstances:
          classReference: {kind: AWSInstanceClass, name: worker}
          minPerZone: 1
          maxPerZone: 3
    expect: warn
    fields: [spec.cloudInstances.classReference.kind]
