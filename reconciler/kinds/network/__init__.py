"""The kinds of network.deckhouse.io, one module per area."""
