# Denies `loadBalancerType: dns` without a `dnsRootDomain`.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: cluster-dns
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [infrastructure.cluster.x-k8s.io]
        apiVersions: [v1alpha2]
        operations: [CREATE, UPDATE]
        resources: [linodeclusters, linodeclustertemplates]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  variables:
    - name: spec
      expression: "has(object.spec.template) ? object.spec.template.spec : object.spec"
  validations:
    - expression: >-
        variables.spec.?network.?dnsRootDomain.orValue('') != '' ||
        variables.spec.?network.?loadBalancerType.orValue('') != 'dns'
      message: >-
        balancing by DNS needs a domain for its records.
        Set network.dnsRootDomain, such as example.com.
