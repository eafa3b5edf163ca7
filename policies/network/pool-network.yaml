# A pool has entries, and each is an IPv4 network.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pool-network
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [ipaddresspools, clusteripaddresspools]
  matchConditions:
    - name: has-spec
      expression: has(object.spec)
  variables:
    # Past this size the rules of the pool policies would run out of iterations.
    - name: isTooBig
      expression: size(object.spec.pools) > 4096
    - name: withHostBits
      expression: >-
        object.spec.pools.filter(entry,
          has(entry.network) && isCIDR(entry.network) && cidr(entry.network).ip().family() == 4 &&
          cidr(entry.network) != cidr(entry.network).masked())
  validations:
    - expression: size(object.spec.pools) > 0
      message: "the pool has no entries. Add one to spec.pools, such as network: 10.0.0.0/24."
    - expression: "!variables.isTooBig"
      messageExpression: >-
        'the pool has ' + string(size(object.spec.pools)) + ' entries, and may have 4096. ' +
        'Join neighbouring networks into larger ones.'
    - expression: variables.isTooBig || object.spec.pools.all(entry, has(entry.network))
      message: "the pool entry has no network. Add one, such as network: 10.0.0.0/24."
    - expression: >-
        variables.isTooBig || object.spec.pools.all(entry,
          !has(entry.network) || isCIDR(entry.network) && cidr(entry.network).ip().family() == 4)
      message: >-
        the network is not an IPv4 CIDR.
        Write an address and a prefix length from 0 to 32, as in 10.0.0.0/24.
    - expression: variables.isTooBig || size(variables.withHostBits) == 0
      messageExpression: >-
        variables.withHostBits.map(entry,
          'the network ' + entry.network + ' has host bits set. ' +
          'Write ' + string(cidr(entry.network).masked()) + '.')[0]
