# Two NICs of one node, bonded. The label lets networks select the bond as their parent.
apiVersion: network.deckhouse.io/v1alpha1
kind: NodeNetworkInterface
metadata:
  name: node-1-bond0
  labels:
    role: uplink
spec:
  nodeName: node-1
  type: Bond
  bond:
    bondName: bond0
    memberNetworkInterfaces:
      - labelSelector:
          matchLabels:
            network.deckhouse.io/node-name: node-1
            bond: bond0
