# A claim names its node as the agent does: by a DNS subdomain that can also name a branch.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: claim-node
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [network.deckhouse.io]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [ipaddresses, clusteripaddresses]
  matchConditions:
    - name: names-a-node
      expression: >-
        has(object.metadata.annotations) && 'reconciler.gitops/node' in object.metadata.annotations
  variables:
    - name: node
      expression: object.metadata.annotations['reconciler.gitops/node']
  validations:
    - expression: >-
        variables.node.size() <= 253 && !variables.node.endsWith('.lock') &&
        variables.node.matches(r'^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
      message: >-
        the annotation reconciler.gitops/node is not the name of a node.
        Write what the agent is given as --node, such as worker-1: at most 253 lower-case letters,
        digits, hyphens and dots, not ending with .lock.
