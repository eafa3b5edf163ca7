"""One engine for every cloud. A provider says which objects a resource is, and how to call them."""
