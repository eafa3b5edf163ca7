base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeMachine
  metadata: {name: example}
cases:
  - name: single hyphens and dots are allowed
    object:
      metadata: {name: web-1.example}
      spec:
        region: us-ord
        type: g6-standard-2
    expect: allow
  - name: two hyphens are denied
    object:
      metadata: {name: web--1}
      spec:
        region: us-ord
        type: g6-standard-2
    expect: deny
    fields:
      - metadata.name
  - name: a template follows the same rule
    object:
      kind: LinodeMachineTemplate
      metadata: {name: web--1}
      spec:
        template:
          spec:
            region: us-ord
            type: g6-standard-2
    expect: deny
    fields:
      - metadata.name
  - name: a bucket follows the same rule
    object:
      kind: LinodeObjectStorageBucket
      metadata: {name: old--logs}
      spec:
        region: us-ord
    expect: deny
    fields:
      - metadata.name
  - name: a VPC follows the same rule
    object:
      kind: LinodeVPC
      metadata: {name: web--1}
      spec:
        region: us-ord
    expect: deny
    fields:
      - metadata.name
  - name: a firewall follows the same rule
    object:
      kind: LinodeFirewall
      metadata: {name: web--1}
      spec: {}
    expect: deny
    fields:
      - metadata.name
