base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeMachine
  metadata: {name: example}
cases:
  - name: a machine without disks is allowed
    object:
      spec:
        region: us-ord
        type: g6-standard-2
    expect: allow
  - name: sizes with and without a unit are allowed
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        osDisk: {size: 20G}
        dataDisks: {sdb: {size: 0.5Gi}, sdh: {size: 1000000000}}
    expect: allow
  - name: an empty root disk is denied
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        osDisk: {size: 0}
    expect: deny
    fields:
      - spec.osDisk.size
  - name: only the disk at fault is denied
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        osDisk: {size: 20G}
        dataDisks: {sdb: {size: -1G}, sdc: {size: 1G}}
    expect: deny
    fields:
      - spec.dataDisks.sdb.size
  - name: every device is checked
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        dataDisks:
          sdb: {size: 0Gi}
          sdc: {size: 0Gi}
          sdd: {size: 0Gi}
          sde: {size: 0Gi}
          sdf: {size: 0Gi}
          sdg: {size: 0Gi}
          sdh: {size: 0Gi}
    expect: deny
    fields:
      - spec.dataDisks.sdb.size
      - spec.dataDisks.sdc.size
      - spec.dataDisks.sdd.size
      - spec.dataDisks.sde.size
      - spec.dataDisks.sdf.size
      - spec.dataDisks.sdg.size
      - spec.dataDisks.sdh.size
  - name: a size that is no quantity is denied
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        osDisk: {size: "1e1.5"}
    expect: deny
    fields:
      - spec.osDisk.size
  - name: a template follows the same rule
    object:
      kind: LinodeMachineTemplate
      spec:
        template:
          spec:
            region: us-ord
            type: g6-standard-2
            dataDisks: {sdc: {size: 0}}
    expect: deny
    fields:
      - spec.template.spec.dataDisks.sdc.size
