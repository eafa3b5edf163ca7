"""Whether etcd can bear work on one member. The approver and the agent ask the same question."""

from reconciler.kinds.own_nodes import EtcdView


def objection(view: EtcdView, node: str, needs_all: bool = False) -> str | None:
    """Say why the node's member may not be restarted, or may not join, just now."""
    others = set(view.voters) - {node}
    down = sorted(others - set(view.healthy))
    if not view.voters:
        return "no etcd member answers"
    if needs_all and (down or node not in view.healthy):
        return "this needs every etcd member to be healthy"
    if down and node not in view.voters:
        return (
            f"etcd takes no new member while {', '.join(down)} is down. "
            "If that is for good, use `etcdctl member remove`"
        )
    # One that is down or new adds nothing to the quorum, and a lone one has no other way to change.
    if node not in view.healthy or not others:
        return None
    if len(others) - len(down) > len(view.voters) // 2:
        return None
    cause = f"{', '.join(down)} is down" if down else "it has only two members"
    return f"etcd would lose its quorum, since {cause}"
