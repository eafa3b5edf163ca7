"""The steps that change an etcd member: joining it to its cluster, and defragmenting it."""

from pathlib import Path

from reconciler.drivers.control_plane.agent.etcd import Roster, is_listening, peer_url
from reconciler.drivers.control_plane.agent.layout import manifest_file
from reconciler.drivers.control_plane.agent.manifests import sync_manifests
from reconciler.drivers.control_plane.agent.setbacks import GiveUpError, NotYetError, StepError
from reconciler.drivers.control_plane.agent.site import Site
from reconciler.drivers.control_plane.components import ETCD
from reconciler.drivers.control_plane.operation import Operation
from reconciler.drivers.control_plane.quorum import objection

_WORTHWHILE_WASTE = 0.2
_LONGEST_DEFRAGMENTATION = 120


def has_etcd(site: Site) -> bool:
    return manifest_file(ETCD).exists() or _has_data(site)


def check_quorum(site: Site, operation: Operation) -> None:
    """The approver went by reports, which are always a little old."""
    if operation.founds:
        others = (node for node in site.desired.spec.nodes if node != site.node)
        if other := next(filter(is_listening, others), None):
            raise StepError(f"no cluster was expected, but {other.name} runs etcd")
        return
    view = site.etcd.view(has_etcd(site))
    if why := objection(view, site.node.name, operation.is_defragmentation):
        raise GiveUpError(why)


def join_cluster(site: Site, operation: Operation) -> str:
    """A new member starts as a learner, so that it counts for no quorum until it has caught up."""
    roster = site.etcd.roster()
    if roster.seats:
        roster = _take_seat(site, roster)
    elif not (has_etcd(site) or operation.founds):
        raise NotYetError("no etcd member answers")
    outcome = sync_manifests(site, operation, () if _has_data(site) else _first_start(site, roster))
    seat = roster.seat_of(site.node)
    if seat is None:
        raise NotYetError("no etcd member answers")
    if seat.is_learner:
        _change(site, roster, "promote", ID=seat.id)
        return "joined as a learner, and was promoted"
    return outcome


def defragment(site: Site, _: Operation) -> str:
    try:
        before = site.etcd.call("maintenance/status", {})
        size, used = int(before["dbSize"]), int(before["dbSizeInUse"])
        if size - used < _WORTHWHILE_WASTE * size:
            return f"unchanged: {used:,} of {size:,} bytes are in use"
        site.etcd.call("maintenance/defragment", {}, timeout=_LONGEST_DEFRAGMENTATION)
        after = int(site.etcd.call("maintenance/status", {})["dbSize"])
    except NotYetError as error:
        raise GiveUpError(str(error)) from None
    return f"shrank from {size:,} to {after:,} bytes"


def _take_seat(site: Site, roster: Roster) -> Roster:
    seat = roster.seat_of(site.node)
    if seat is None and _has_data(site):
        raise StepError(
            f"{site.desired.etcd.data_dir} is not of a member of this cluster. If it may go, "
            f"move it and {manifest_file(ETCD)} away"
        )
    if seat and seat.name and not has_etcd(site) and not is_listening(site.node):
        _change(site, roster, "remove", ID=seat.id)  # the machine was wiped; its votes are lost
        seat = None
    if seat:
        return roster
    listed = {node.address for node in site.desired.spec.nodes}
    for other in roster.seats:
        if other.is_learner and other.address not in listed:  # it would hold the only place
            _change(site, roster, "remove", ID=other.id)
    _change(site, roster, "add", peerURLs=[peer_url(site.node)], isLearner=True)
    raise NotYetError("it has been added as a learner")


def _first_start(site: Site, roster: Roster) -> list[str]:
    """A member that is alone in its roster is the founder, for which kubeadm's flags are right."""
    own = roster.seat_of(site.node)
    if own is None or len(roster.seats) == 1:
        return []
    peers = (
        f"{site.node.name if seat is own else seat.name}={seat.peer_url}" for seat in roster.seats
    )
    return [f"--initial-cluster={','.join(sorted(peers))}", "--initial-cluster-state=existing"]


def _change(site: Site, roster: Roster, verb: str, **request: object) -> None:
    voters = (seat.address for seat in roster.voters if seat.address != site.node.address)
    site.etcd.call(f"cluster/member/{verb}", dict(request), min(voters, default=""))


def _has_data(site: Site) -> bool:
    return Path(site.desired.etcd.data_dir, "member", "wal").exists()
