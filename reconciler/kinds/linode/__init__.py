"""The kinds of Cluster API Provider Linode, one module per area."""
