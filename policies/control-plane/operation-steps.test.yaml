base:
  apiVersion: control-plane.deckhouse.io/v1alpha1
  kind: ControlPlaneOperation
  metadata: {name: example}
cases:
  - name: defragmenting etcd is allowed
    object:
      spec: {nodeName: master-0, component: Etcd, steps: [DefragEtcd, WaitPodReady]}
    expect: allow
  - name: renewing the API server's signature is allowed
    object:
      spec: {nodeName: master-0, component: KubeAPIServer, steps: [RenewSignature]}
    expect: allow
  - name: defragmenting the scheduler is denied
    object:
      spec: {nodeName: master-0, component: KubeScheduler, steps: [Backup, DefragEtcd]}
    expect: deny
    fields:
      - spec.steps[1]
  - name: a signature for etcd is denied
    object:
      spec: {nodeName: master-0, component: Etcd, steps: [RenewSignature]}
    expect: deny
    fields:
      - spec.steps[0]
  - name: a repeated step is denied
    object:
      spec: {nodeName: master-0, component: Etcd, steps: [Backup, Backup]}
    expect: deny
    fields:
      - spec.steps
