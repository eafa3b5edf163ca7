# The schema fixes the rest of how a cluster is connected, but not its gateway.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: ionos-cluster-immutable
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [k8s.ionoscloud.crossplane.io]
        apiVersions: [v1alpha1]
        operations: [UPDATE]
        resources: [clusters]
  matchConditions:
    - name: has-gateway
      expression: >-
        has(object.spec.forProvider.natGatewayIpConfig) &&
        has(oldObject.spec.forProvider.natGatewayIpConfig)
  variables:
    - name: old
      expression: oldObject.spec.forProvider.natGatewayIpConfig
    - name: new
      expression: object.spec.forProvider.natGatewayIpConfig
  validations:
    - expression: >-
        !has(variables.old.ip) || !has(variables.new.ip) ||
        variables.old.ip == variables.new.ip
      message: >-
        the address of the NAT gateway cannot change.
        Change it back, or create another cluster.
    - expression: >-
        !has(variables.old.ipBlockConfig) || !has(variables.new.ipBlockConfig) ||
        variables.old.ipBlockConfig.index == variables.new.ipBlockConfig.index
      message: >-
        the address of the NAT gateway cannot change.
        Change the index back, or create another cluster.
