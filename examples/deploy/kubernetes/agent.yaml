# First: kubectl -n reconciler-agents create secret generic agent --from-env-file=agent.env
apiVersion: v1
kind: Namespace
metadata:
  name: reconciler-agents
  labels:
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  namespace: reconciler-agents
spec:
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: reconciler-agent
  template:
    metadata:
      labels: *labels
    spec:
      hostNetwork: true
      dnsPolicy: Default
      automountServiceAccountToken: false
      enableServiceLinks: false
      priorityClassName: system-node-critical
      terminationGracePeriodSeconds: 360
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - operator: Exists
      containers:
        - name: agent
          image: reconciler:0.1.0
          args: [agent, --cache-dir=/var/cache/reconciler]
          env:
            - name: RECONCILER_NODE
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          envFrom:
            - secretRef: {name: agent}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
          securityContext: {privileged: true, runAsUser: 0}
          volumeMounts:
            - {name: state, mountPath: /var/lib/reconciler}
            - {name: cache, mountPath: /var/cache/reconciler}
            - {name: cni, mountPath: /etc/cni/reconciler.d}
            - {name: modules, mountPath: /lib/modules, readOnly: true}
            - {name: sandboxes, mountPath: /run/netns, mountPropagation: HostToContainer}
      volumes:
        - {name: state, hostPath: {path: /var/lib/reconciler, type: DirectoryOrCreate}}
        - {name: cache, hostPath: {path: /var/cache/reconciler, type: DirectoryOrCreate}}
        - {name: cni, hostPath: {path: /etc/cni/reconciler.d, type: DirectoryOrCreate}}
        - {name: modules, hostPath: {path: /lib/modules, type: Directory}}
        - {name: sandboxes, hostPath: {path: /run/netns, type: DirectoryOrCreate}}
