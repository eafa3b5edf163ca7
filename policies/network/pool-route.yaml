# A route leads to an IPv4 network.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pool-route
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
  validations:
    - expression: >-
        object.spec.pools.all(entry, entry.?routes.orValue([]).all(route, has(route.destination)))
      message: >-
        the route has no destination.
        Add one, such as destination: 0.0.0.0/0 for the default route.
    - expression: >-
        object.spec.pools.all(entry, entry.?routes.orValue([]).all(route,
          !has(route.destination) ||
          isCIDR(route.destination) && cidr(route.destination).ip().family() == 4 &&
          cidr(route.destination) == cidr(route.destination).masked()))
      message: >-
        the destination is not an IPv4 network.
        Write a CIDR with no host bits set, as in 10.1.0.0/16, or 10.1.2.3/32 for one host.
