base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: NodeNetworkInterface
cases:
  - name: 802.3ad is allowed
    object:
      metadata: {name: example, annotations: {reconciler.gitops/bond-mode: "802.3ad"}}
      spec:
        nodeName: worker
        type: Bond
        bond: {bondName: bond0, memberNetworkInterfaces: [{labelSelector: {matchLabels: {a: b}}}]}
    expect: allow
  - name: active-backup is allowed
    object:
      metadata: {name: example, annotations: {reconciler.gitops/bond-mode: "active-backup"}}
      spec:
        nodeName: worker
        type: Bond
        bond: {bondName: bond0, memberNetworkInterfaces: [{labelSelector: {matchLabels: {a: b}}}]}
    expect: allow
  - name: another word is denied
    object:
      metadata: {name: example, annotations: {reconciler.gitops/bond-mode: "lacp"}}
      spec:
        nodeName: worker
        type: Bond
        bond: {bondName: bond0, memberNetworkInterfaces: [{labelSelector: {matchLabels: {a: b}}}]}
    expect: deny
    fields:
      - metadata.annotations.reconciler.gitops/bond-mode
  - name: a mode on a NIC is denied
    object:
      metadata: {name: example, annotations: {reconciler.gitops/bond-mode: "802.3ad"}}
      spec: {nodeName: worker, type: NIC}
    expect: deny
    fields:
      - spec.type
