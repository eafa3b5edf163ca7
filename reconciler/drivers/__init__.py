"""Makes the world match the accepted state."""
