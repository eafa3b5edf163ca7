# The time that an orphaned lease is kept is a Go duration, and not a negative one.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: lease-ttl
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [ipaddresspools, clusteripaddresspools, ipaddressleases]
  matchConditions:
    - name: has-ttl
      expression: has(object.spec) && (has(object.spec.ttl) || has(object.spec.leaseTTL))
  variables:
    - name: ttl
      expression: "has(object.spec.ttl) ? object.spec.ttl : object.spec.leaseTTL"
    - name: isDuration
      expression: variables.ttl.matches(r'^\+?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$')
    # A number with so many digits for its unit that duration() would fail on it.
    - name: overflows
      expression: >-
        variables.ttl.matches(r'(^|[^\d.])0*[1-9](\d{7,}[\d.]*h|\d{9,}[\d.]*m([^s]|$)|' +
        r'\d{10,}[\d.]*s|\d{13,}[\d.]*ms|\d{16,}[\d.]*[uµμ]s|\d{19})')
  validations:
    - expression: variables.isDuration
      message: >-
        the time to live is not a duration of zero or more.
        Write a number and a unit, as in 30s, 5m or 1h30m.
        The largest unit is the hour, so 1d is written 24h.
    - expression: >-
        !variables.isDuration || !variables.overflows &&
        duration(variables.ttl.replace('µ', 'u').replace('μ', 'u')) <=
        duration('2562047h47m16.854775807s')
      message: the time to live is too long. Use at most 2562047h, which is 292 years.
