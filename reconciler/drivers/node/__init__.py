"""Makes one node's interfaces match the accepted state."""
