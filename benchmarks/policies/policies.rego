# The three policies of policies.yaml, for Conftest.
package main

deny contains "a machine needs an owner label" if {
	input.kind == "LinodeMachine"
	not input.metadata.labels.owner
}

deny contains "the region is not approved" if {
	input.kind in {"LinodeMachine", "LinodeVPC"}
	not input.spec.region in {"us-ord", "de-fra-2", "jp-osa"}
}

deny contains "a firewall must drop by default" if {
	input.kind == "LinodeFirewall"
	input.spec.inboundPolicy != "DROP"
}
