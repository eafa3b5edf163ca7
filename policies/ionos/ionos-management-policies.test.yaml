base:
  apiVersion: compute.ionoscloud.crossplane.io/v1alpha1
  kind: Datacenter
  metadata: {name: example}
cases:
  - name: everything is allowed
    object:
      spec:
        forProvider: {location: de/fra}
        managementPolicies: ["*"]
    expect: allow
  - name: an empty list is allowed, and pauses
    object:
      spec:
        forProvider: {location: de/fra}
        managementPolicies: []
    expect: allow
  - name: observing alone is allowed
    object:
      spec:
        forProvider: {location: de/fra}
        managementPolicies: [Observe]
    expect: allow
  - name: all but deletion is allowed
    object:
      spec:
        forProvider: {location: de/fra}
        managementPolicies: [Observe, Create, Update, LateInitialize]
    expect: allow
  - name: observing and deleting is allowed
    object:
      spec:
        forProvider: {location: de/fra}
        managementPolicies: [Observe, Delete]
    expect: allow
  - name: a star among others is denied
    object:
      spec:
        forProvider: {location: de/fra}
        managementPolicies: ["*", Delete]
    expect: deny
    fields:
      - spec.managementPolicies
    says: Keep it alone
  - name: no Observe is denied once
    object:
      spec:
        forProvider: {location: de/fra}
        managementPolicies: [Update, Delete]
    expect: deny
    fields:
      - spec.managementPolicies
    says: Add Observe.
  - name: updating and deleting without Create is denied
    object:
      spec:
        forProvider: {location: de/fra}
        managementPolicies: [Observe, Update, Delete]
    expect: deny
    fields:
      - spec.managementPolicies
    says: Add Create
