# Teams' networks take their VLAN ids from this class.
apiVersion: network.deckhouse.io/v1alpha1
kind: NetworkClass
metadata:
  name: tenants
spec:
  vlan:
    idPool: ["300-399"]
    parentNodeNetworkInterfaces:
      labelSelector:
        matchLabels:
          role: uplink
