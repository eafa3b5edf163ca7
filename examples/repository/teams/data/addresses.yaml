apiVersion: network.deckhouse.io/v1alpha1
kind: IPAddress
metadata:
  name: postgres-0
  namespace: data
spec:
  networkRef:
    kind: Network
    name: backend
  type: Auto
---
apiVersion: network.deckhouse.io/v1alpha1
kind: IPAddress
metadata:
  name: postgres-1
  namespace: data
spec:
  networkRef:
    kind: Network
    name: backend
  type: Auto
