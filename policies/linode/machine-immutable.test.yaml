base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
  kind: LinodeMachine
  metadata: {name: example}
cases:
  - name: a new machine may have any of the fields
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        image: linode/debian12
    expect: allow
  - name: tags may be added
    oldObject:
      spec:
        region: us-ord
        type: g6-standard-2
        image: linode/debian12
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        image: linode/debian12
        tags: [web]
    expect: allow
  - name: a root password may be removed
    oldObject:
      spec:
        region: us-ord
        type: g6-standard-2
        rootPass: correct-horse
    object:
      spec:
        region: us-ord
        type: g6-standard-2
    expect: allow
  - name: each added field is denied
    oldObject:
      spec:
        region: us-ord
        type: g6-standard-2
    object:
      spec:
        region: us-ord
        type: g6-standard-2
        group: web
        image: linode/debian12
        authorizedKeys: [ssh-ed25519 AAAA]
        authorizedUsers: [ada]
        backupID: 7
        backupsEnabled: true
        privateIP: true
        diskEncryption: enabled
        interfaces: [{purpose: public}]
        ipv6Options: {enableSLAAC: true}
        networkHelper: true
        firewallRef: {name: edge}
        placementGroupRef: {name: spread}
        vpcRef: {name: prod}
    expect: deny
    fields:
      - spec.group
      - spec.image
      - spec.authorizedKeys
      - spec.authorizedUsers
      - spec.backupID
      - spec.backupsEnabled
      - spec.privateIP
      - spec.diskEncryption
      - spec.interfaces
      - spec.ipv6Options
      - spec.networkHelper
      - spec.firewallRef
      - spec.placementGroupRef
      - spec.vpcRef
  - name: each removed field is denied
    oldObject:
      spec:
        region: us-ord
        type: g6-standard-2
        linodeInterfaces: [{public: {}}]
        vpcID: 7
    object:
      spec:
        region: us-ord
        type: g6-standard-2
    expect: deny
    fields:
      - spec.linodeInterfaces
      - spec.vpcID
  - name: a template follows the same rule
    oldObject:
      kind: LinodeMachineTemplate
      spec:
        template:
          spec:
            region: us-ord
            type: g6-standard-2
    object:
      kind: LinodeMachineTemplate
      spec:
        template:
          spec:
            region: us-ord
            type: g6-standard-2
            image: linode/debian12
    expect: deny
    fields:
      - spec.template.spec.image
