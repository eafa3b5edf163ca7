base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: IPAddress
  spec:
    type: Auto
    networkRef: {kind: Network, name: lan}
cases:
  - name: a claim needs no node
    object:
      metadata: {name: example}
    expect: allow
  - name: a subdomain is allowed
    object:
      metadata:
        name: example
        annotations: {reconciler.gitops/node: worker-1.example.org}
    expect: allow
  - name: capitals are denied
    object:
      metadata:
        name: example
        annotations: {reconciler.gitops/node: Worker-1}
    expect: deny
    fields:
      - metadata.annotations.reconciler.gitops/node
  - name: an empty name is denied
    object:
      metadata:
        name: example
        annotations: {reconciler.gitops/node: ""}
    expect: deny
    fields:
      - metadata.annotations.reconciler.gitops/node
  - name: two nodes are denied
    object:
      metadata:
        name: example
        annotations: {reconciler.gitops/node: "a,b"}
    expect: deny
    fields:
      - metadata.annotations.reconciler.gitops/node
  - name: a name that no branch can have is denied
    object:
      metadata:
        name: example
        annotations: {reconciler.gitops/node: door.lock}
    expect: deny
    fields:
      - metadata.annotations.reconciler.gitops/node
