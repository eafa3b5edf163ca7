# Warns of a machine's VPC that loses to its cluster's `vpcID`, or to an interface's `subnetId`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: machine-vpc-effect
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodemachines]
  matchConditions:
    - name: names-a-vpc
      expression: has(object.spec) && (has(object.spec.vpcRef) || has(object.spec.vpcID))
  variables:
    - name: cluster
      expression: >-
        lookup('LinodeCluster', object.metadata.?namespace.orValue('default'),
          object.metadata.?labels.orValue({})[?'cluster.x-k8s.io/cluster-name'].orValue(''))
    - name: inVpc
      expression: >-
        object.spec.?interfaces.orValue([]).filter(it, it.?purpose.orValue('') == 'vpc') +
        object.spec.?linodeInterfaces.orValue([]).map(it, has(it.vpc), it.vpc)
  validations:
    - expression: >-
        variables.cluster == null || variables.cluster.?spec.?vpcID.orValue(0) == 0 ||
        !has(object.spec.vpcRef)
      message: >-
        vpcRef has no effect, since the vpcID of the cluster comes first.
        Remove it, or give the machine a vpcID.
    - expression: size(variables.inVpc) == 0 || !has(variables.inVpc[0].subnetId)
      message: >-
        the machine's VPC has no effect, since its interface names a subnet by id.
        Remove vpcRef or vpcID, or else subnetId.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: machine-vpc-effect
spec:
  policyName: machine-vpc-effect
  validationActions: [Warn]
