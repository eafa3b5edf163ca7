apiVersion: network.deckhouse.io/v1alpha1
kind: IPAddress
metadata:
  name: api
  namespace: web
spec:
  networkRef:
    kind: Network
    name: backend
  type: Static
  static:
    ip: 10.20.0.7
---
apiVersion: network.deckhouse.io/v1alpha1
kind: IPAddress
metadata:
  name: cache
  namespace: web
spec:
  networkRef:
    kind: Network
    name: backend
  type: Auto
---
apiVersion: network.deckhouse.io/v1alpha1
kind: IPAddress
metadata:
  name: ingress
  namespace: web
spec:
  networkRef:
    kind: ClusterNetwork
    name: public
  type: Auto
