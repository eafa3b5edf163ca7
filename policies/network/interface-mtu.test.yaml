base:
  apiVersion: network.deckhouse.io/v1alpha1
  kind: NodeNetworkInterface
  spec: {nodeName: worker, type: NIC}
cases:
  - name: 68 is allowed
    object:
      metadata: {name: example, annotations: {reconciler.gitops/mtu: "68"}}
    expect: allow
  - name: 65535 is allowed
    object:
      metadata: {name: example, annotations: {reconciler.gitops/mtu: "65535"}}
    expect: allow
  - name: 67 is denied
    object:
      metadata: {name: example, annotations: {reconciler.gitops/mtu: "67"}}
    expect: deny
    fields:
      - metadata.annotations.reconciler.gitops/mtu
  - name: 65536 is denied
    object:
      metadata: {name: example, annotations: {reconciler.gitops/mtu: "65536"}}
    expect: deny
    fields:
      - metadata.annotations.reconciler.gitops/mtu
  - name: a word is denied
    object:
      metadata: {name: example, annotations: {reconciler.gitops/mtu: "jumbo"}}
    expect: deny
    fields:
      - metadata.annotations.reconciler.gitops/mtu
  - name: a second MTU in the spec is denied
    object:
      metadata: {name: example, annotations: {reconciler.gitops/mtu: "9000"}}
      spec: {nodeName: worker, type: NIC, nic: {vf: {mtu: 1500}}}
    expect: deny
    fields:
      - spec.nic.vf.mtu
