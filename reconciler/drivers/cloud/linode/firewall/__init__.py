"""LinodeFirewall. FirewallRules and AddressSets have no objects: they are copied into it."""

from collections.abc import Sequence
from contextlib import suppress

from reconciler.core.resource import Body, Resource
from reconciler.drivers.cloud.calls import BusyError
from reconciler.drivers.cloud.linode.accounts import account_of, adopted
from reconciler.drivers.cloud.linode.client import Linode, NotFoundError
from reconciler.drivers.cloud.linode.firewall import rules
from reconciler.drivers.cloud.linode.readiness import readiness
from reconciler.drivers.cloud.objects import Desired, Found, Ref
from reconciler.drivers.cloud.provider import ObjectType, Place, Request, World
from reconciler.kinds.linode.firewall import LinodeFirewallSpec

_PATH = "/networking/firewalls"


def _expand(resource: Resource, world: World) -> Sequence[Desired]:
    spec = LinodeFirewallSpec.model_validate(resource.body["spec"])
    key, account = resource.key, account_of(resource, world)
    fields = {"label": key.name, "enabled": spec.enabled} | rules.wanted(resource, spec, world)
    ref = Ref(key, Firewall.name)
    return [Desired(ref, account, key.name, fields, adopt=adopted(spec.firewall_id))]


class Firewall(ObjectType[Linode]):
    name = "firewall"
    is_marked = True

    def list(self, client: Linode, place: Place) -> Sequence[Found]:
        return [_found(each) for each in client.all(_PATH) if each["status"] != "deleted"]

    def create(self, client: Linode, request: Request) -> Found:
        """Linode makes it enabled. Nothing is attached until an update has seen to that."""
        body = {"label": request.name, "rules": _rules(request.fields), "tags": [request.mark]}
        return _found(client.create(_PATH, body))

    def update(self, client: Linode, found: Found, request: Request) -> Found:
        """Rules go first, so that enabling never enforces old ones. Tags are left alone."""
        wanted = _rules(request.fields)
        if _rules(found.fields) != wanted:
            written = client.put(f"{_PATH}/{found.id}/rules", wanted)
            return found._replace(fields=found.fields | rules.observed(written))
        status = "enabled" if request.fields["enabled"] else "disabled"
        return _found(client.put(f"{_PATH}/{found.id}", {"label": request.name, "status": status}))

    def delete(self, client: Linode, found: Found, place: Place) -> None:
        """Linode would delete it even now, and leave whatever stands behind it unprotected."""
        with suppress(NotFoundError):
            if devices := client.all(f"{_PATH}/{found.id}/devices"):
                names = (f"{each['entity']['type']} {each['entity']['id']}" for each in devices)
                raise BusyError(f"it still protects {', '.join(names)}")
            client.delete(f"{_PATH}/{found.id}")


def _rules(fields: Body) -> Body:
    return {name: fields[name] for name in rules.FIELDS}


def _found(firewall: Body) -> Found:
    label, marks = firewall["label"], frozenset(firewall.get("tags", ()))
    fields = {"label": label, "enabled": firewall["status"] == "enabled"}
    return Found(
        str(firewall["id"]), label, fields | rules.observed(firewall["rules"]), marks=marks
    )


TYPES = (Firewall(),)
EXPANDERS = {"LinodeFirewall": _expand}
STATUSES = {"LinodeFirewall": readiness}
