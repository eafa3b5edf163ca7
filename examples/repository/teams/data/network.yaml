apiVersion: network.deckhouse.io/v1alpha1
kind: IPAddressPool
metadata:
  name: backend
  namespace: data
spec:
  pools:
    - network: 10.30.0.0/24
      routes:
        - destination: 10.0.0.0/8
          via: 10.30.0.1
---
apiVersion: network.deckhouse.io/v1alpha1
kind: Network
metadata:
  name: backend
  namespace: data
spec:
  networkClass: tenants
  ipam:
    ipAddressPoolRef:
      kind: IPAddressPool
      name: backend
