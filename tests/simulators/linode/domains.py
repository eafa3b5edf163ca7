"""Linode's DNS. A test adds the zone itself: `linode.table("domains").add({"domain": ...})`."""

from tests.simulators.linode.api import route

_TTLS = (300, 3600, 7200, 14400, 28800, 57600, 86400, 172800, 345600, 604800, 1209600, 2419200)


def _stored(body):
    return body | {"ttl_sec": min(_TTLS, key=lambda ttl: abs(ttl - body["ttl_sec"]))}


@route("GET", "/domains")
def list_domains(call):
    return call.page(call.table("domains"))


@route("GET", "/domains/{domain_id}/records")
def list_records(call, domain_id):
    call.table("domains")[domain_id]
    return call.page(call.table("records").where(_domain=domain_id))


@route("POST", "/domains/{domain_id}/records")
def create_record(call, domain_id):
    call.table("domains")[domain_id]
    return call.table("records").add(_stored(call.json) | {"_domain": domain_id})


@route("PUT", "/domains/{domain_id}/records/{record_id}")
def update_record(call, domain_id, record_id):
    return call.table("records").change(record_id, _stored(call.json))


@route("DELETE", "/domains/{domain_id}/records/{record_id}")
def delete_record(call, domain_id, record_id):
    call.table("records").remove(record_id)
