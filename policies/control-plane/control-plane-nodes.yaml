# The nodes form one cluster that keeps its data, and the driver can configure its scheduler.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: control-plane-nodes
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [reconciler.gitops]
        apiVersions: [v1alpha1]
        operations: [CREATE, UPDATE]
        resources: [controlplanes]
  validations:
    - expression: >-
        object.spec.nodes.all(node,
          object.spec.nodes.all(other, other.name == node.name || other.address != node.address))
      message: two nodes have this address. Give each its own.
    - expression: object.spec.nodes.exists(node, !node.arbiter)
      message: every node is an arbiter, so none would run an API server. Add one that is not.
    - expression: >-
        object.spec.clusterConfiguration.?etcd.?local.?extraArgs.orValue([]).all(flag,
          !(flag.name in ['data-dir', 'wal-dir', 'name', 'force-new-cluster', 'initial-cluster',
                          'initial-cluster-state', 'initial-advertise-peer-urls']))
      message: >-
        this flag could part a member from its data or its cluster.
        Remove it: the driver sets what is needed, from dataDir and the nodes.
    - expression: >-
        object.spec.clusterConfiguration.?etcd.?local.?extraEnvs.orValue([]).all(variable,
          !(variable.name in ['ETCD_WAL_DIR', 'ETCD_FORCE_NEW_CLUSTER']))
      message: this variable could part a member from its data or its cluster. Remove it.
    - expression: >-
        object.spec.clusterConfiguration.?scheduler.?extraArgs.orValue([]).all(flag,
          flag.name != 'config' || size(resources('KubeSchedulerWebhookConfiguration', '')) == 0)
      message: >-
        the scheduler reads one configuration file, and the extenders need it.
        Remove this flag, or every KubeSchedulerWebhookConfiguration.
