"""The kinds of Crossplane's IONOS Cloud provider, one module per API group."""
