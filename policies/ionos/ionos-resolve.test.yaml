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
  - name: looking on every pass is allowed
    object:
      spec:
        providerConfigRef: {name: default, policy: {resolve: Always}}
        forProvider: *pool
    expect: allow
  - name: a selector may keep its choice
    object:
      spec:
        forProvider:
          <<: *pool
          clusterConfig:
            clusterIdSelector: {matchLabels: {tier: web}, policy: &once {resolve: IfNotPresent}}
    expect: allow
  - name: each name that is to be looked up once gets a warning
    object:
      spec:
        providerConfigRef: {name: default, policy: *once}
        forProvider:
          <<: *pool
          clusterConfig: {clusterIdRef: {name: main, policy: *once}}
          datacenterConfig: {datacenterIdRef: {name: main, policy: *once}}
          lans: [{lanConfig: {lanIdRef: {name: back, policy: *once}}}]
          publicIpsConfigs: {ipsBlockConfigs: [{ipBlockIdRef: {name: spare, policy: *once}}]}
    expect: warn
    fields:
      - spec.providerConfigRef.policy.resolve
      - spec.forProvider.datacenterConfig.datacenterIdRef.policy.resolve
      - spec.forProvider.clusterConfig.clusterIdRef.policy.resolve
      - spec.forProvider.lans[0].lanConfig.lanIdRef.policy.resolve
      - spec.forProvider.publicIpsConfigs.ipsBlockConfigs[0].ipBlockIdRef.policy.resolve
  - name: so does the block of a cluster's gateway
    object:
      kind: Cluster
      spec:
        forProvider:
          name: main
          natGatewayIpConfig: {ipBlockConfig: {ipBlockIdRef: {name: nat, policy: *once}, index: 0}}
    expect: warn
    fields: [spec.forProvider.natGatewayIpConfig.ipBlockConfig.ipBlockIdRef.policy.resolve]
  - name: a policy for the secret store gets a warning
    object:
      spec:
        publishConnectionDetailsTo: {name: access, configRef: {name: default, policy: *once}}
        forProvider: *pool
    expect: warn
    fields: [spec.publishConnectionDetailsTo.configRef.policy]
