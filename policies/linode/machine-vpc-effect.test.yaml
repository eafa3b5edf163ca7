base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeMachine
  metadata: {name: example}
cases:
  - name: an interface that takes its subnet from the VPC is allowed
    object:
      spec: {region: us-ord, type: g6-standard-2, vpcID: 7, interfaces: [{purpose: vpc}]}
    expect: allow
  - name: an interface with a subnet of its own gets a warning
    object:
      spec: {region: us-ord, type: g6-standard-2, vpcID: 7, linodeInterfaces: [{vpc: {subnetId: 8}}]}
    expect: warn
    fields: ["spec.linodeInterfaces[0].vpc"]
  - name: a reference that the cluster's id beats gets a warning
    resources:
      - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
        kind: LinodeCluster
        metadata: {name: prod}
        spec: {region: us-ord, vpcID: 7}
    object:
      metadata: {name: example, labels: {cluster.x-k8s.io/cluster-name: prod}}
      spec: {region: us-ord, type: g6-standard-2, vpcRef: {name: other}}
    expect: warn
    fields: [spec.vpcRef]
