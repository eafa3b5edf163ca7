# A field that points at another cloud object does so by id, by name or by labels.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-target
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [nodepools]
      - apiGroups: [compute.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [lans]
  validations:
    - expression: size(object.spec.forProvider.datacenterConfig) > 0
      message: >-
        no datacenter is given.
        Set datacenterId, datacenterIdRef or datacenterIdSelector.
    - expression: >-
        !has(object.spec.forProvider.clusterConfig) ||
        size(object.spec.forProvider.clusterConfig) > 0
      message: >-
        no cluster is given.
        Set clusterId, clusterIdRef or clusterIdSelector.
    - expression: >-
        object.spec.forProvider.?lans.orValue([]).all(lan, size(lan.?lanConfig.orValue({})) > 0)
      message: >-
        no LAN is given.
        Set lanId, lanIdRef or lanIdSelector under lanConfig.
    - expression: >-
        !has(object.spec.forProvider.publicIpsConfigs) ||
        object.spec.forProvider.publicIpsConfigs == null ||
        object.spec.forProvider.publicIpsConfigs.?ipsBlockConfigs.orValue([]).all(block,
          has(block.ipBlockId) || has(block.ipBlockIdRef) || has(block.ipBlockIdSelector))
      message: >-
        no block is given.
        Set ipBlockId, ipBlockIdRef or ipBlockIdSelector.
