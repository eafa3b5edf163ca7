# One network that every team may ask for an address on.
apiVersion: network.deckhouse.io/v1alpha1
kind: ClusterIPAddressPool
metadata:
  name: public
spec:
  leaseTTL: 24h
  pools:
    - network: 198.51.100.0/24
      ranges: [198.51.100.16-198.51.100.63]
      routes:
        - destination: 0.0.0.0/0
          via: 198.51.100.1
---
apiVersion: network.deckhouse.io/v1alpha1
kind: ClusterNetwork
metadata:
  name: public
spec:
  type: VLAN
  vlan:
    id: 100
  parentNodeNetworkInterfaces:
    labelSelector:
      matchLabels:
        role: uplink
  ipam:
    ipAddressPoolRef:
      kind: ClusterIPAddressPool
      name: public
