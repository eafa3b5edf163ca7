base:
  apiVersion: k8s.ionoscloud.crossplane.io/v1alpha1
  kind: NodePool
  metadata: {name: example}
  spec:
    forProvider: &pool
      name: workers
      clusterConfig: {clusterIdRef: {name: main}}
      datacenterConfig: {datacenterIdRef: {name: main}}
      nodeCount: 2
      coresCount: 2
      ramSize: 4096
      storageSize: 20
      storageType: SSD
      availabilityZone: AUTO
cases:
  - name: no window is allowed
    object: {}
    expect: allow
  - name: a time in UTC is allowed
    object:
      spec:
        forProvider:
          <<: *pool
          maintenanceWindow: {dayOfTheWeek: Friday, time: "23:40:58Z"}
    expect: allow
  - name: a time with no zone is allowed
    object:
      spec:
        forProvider:
          <<: *pool
          maintenanceWindow: {dayOfTheWeek: Monday, time: "00:00:00"}
    expect: allow
  - name: a day alone is denied
    object:
      spec:
        forProvider:
          <<: *pool
          maintenanceWindow: {dayOfTheWeek: Friday}
    expect: deny
    fields:
      - spec.forProvider.maintenanceWindow.dayOfTheWeek
  - name: a short day is denied
    object:
      spec:
        forProvider:
          <<: *pool
          maintenanceWindow: {dayOfTheWeek: Fri, time: "03:00:00"}
    expect: deny
    fields:
      - spec.forProvider.maintenanceWindow.dayOfTheWeek
  - name: hour 24 is denied
    object:
      spec:
        forProvider:
          <<: *pool
          maintenanceWindow: {dayOfTheWeek: Friday, time: "24:00:00"}
    expect: deny
    fields:
      - spec.forProvider.maintenanceWindow.time
  - name: a cluster follows the same rule
    object:
      kind: Cluster
      spec:
        forProvider:
          name: main
          maintenanceWindow: {dayOfTheWeek: Friday, time: "03:00"}
    expect: deny
    fields:
      - spec.forProvider.maintenanceWindow.time
