# Denies what a rolling restart cannot do, such as moving a member or skipping a version.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: control-plane-immutable
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [reconciler.gitops]
        apiVersions: [v1alpha1]
        operations: [UPDATE]
        resources: [controlplanes]
  validations:
    - expression: >-
        object.spec.nodes.all(node, oldObject.spec.nodes.all(old,
          (old.name == node.name) == (old.address == node.address)))
      message: >-
        an etcd member keeps its name and its address.
        Undo that, or remove the node in one revision and add the new one in the next.
    - expression: >-
        object.spec.nodes.all(node, oldObject.spec.nodes.all(old,
          old.name != node.name || old.arbiter == node.arbiter))
      message: >-
        a node cannot become an arbiter, or stop being one.
        Undo that, or remove the node in one revision and add it in the next.
    - expression: >-
        object.spec.nodes.exists(node, oldObject.spec.nodes.exists(old, old.name == node.name))
      message: >-
        no node stays, so the new ones would found an empty cluster.
        Add them first, and remove the old ones once they have joined;
        to start afresh, remove the ControlPlane in one revision and add it in the next.
    - expression: >-
        object.spec.clusterConfiguration.?etcd.?local.?dataDir.orValue('/var/lib/etcd') ==
        oldObject.spec.clusterConfiguration.?etcd.?local.?dataDir.orValue('/var/lib/etcd')
      message: the members would start without their data. Undo that.
    - expression: >-
        int(object.spec.clusterConfiguration.kubernetesVersion.split('.')[1]) -
        int(oldObject.spec.clusterConfiguration.kubernetesVersion.split('.')[1]) in [-1, 0, 1]
      message: >-
        Kubernetes moves by one minor version at a time.
        Roll out each version in between first.
