# A range runs upwards, inside the network of its entry.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pool-range
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [ipaddresspools, clusteripaddresspools]
  matchConditions:
    - name: has-spec-within-limit
      expression: has(object.spec) && size(object.spec.pools) <= 4096
  variables:
    # The entries with a sound network. The policy pool-network reports the others.
    - name: entries
      expression: >-
        object.spec.pools.filter(entry,
          has(entry.network) && isCIDR(entry.network) && cidr(entry.network).ip().family() == 4)
  validations:
    - expression: >-
        variables.entries.all(entry, entry.?ranges.orValue([]).all(range,
          range.contains('/')
            ? cidr(entry.network).containsCIDR(range)
            : range.split('-').all(end, cidr(entry.network).containsIP(end))))
      message: >-
        the range is not inside its network.
        Change the range, or move it to an entry whose network holds all of it.
    # CEL cannot order addresses, so the octets of the two ends are subtracted.
    - expression: >-
        object.spec.pools.all(entry, entry.?ranges.orValue([]).all(range,
          !range.contains('-') || [range.replace('-', '.').split('.')].all(octets,
            (int(octets[4]) - int(octets[0])) * 16777216 +
            (int(octets[5]) - int(octets[1])) * 65536 +
            (int(octets[6]) - int(octets[2])) * 256 +
            (int(octets[7]) - int(octets[3])) >= 0)))
      message: the range runs backwards. Put the lower address first.
