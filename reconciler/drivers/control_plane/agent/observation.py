"""What a node says of its control plane."""

from contextlib import suppress

from reconciler.core.times import format_time
from reconciler.drivers.control_plane.agent import layout, signature
from reconciler.drivers.control_plane.agent.membership import has_etcd
from reconciler.drivers.control_plane.agent.pods import complaint
from reconciler.drivers.control_plane.agent.setbacks import NotYetError, StepError
from reconciler.drivers.control_plane.agent.site import Site
from reconciler.drivers.control_plane.agent.steps import files_of
from reconciler.drivers.control_plane.components import API_SERVER, Component
from reconciler.drivers.control_plane.desired import components_of
from reconciler.kinds.control_plane import Checksums
from reconciler.kinds.own_nodes import ComponentReport, ControlPlaneReport, EtcdView


def note_what_runs(site: Site) -> None:
    """Call it before any step, since one component's step may change what another reads."""
    for component in components_of(site.node):
        if layout.manifest_file(component).exists():
            site.journal.found.setdefault(
                component.pod, layout.fingerprint(layout.inputs_of(component))
            )


def observe(site: Site) -> ControlPlaneReport:
    journal, view = site.journal, site.etcd.view(has_etcd(site))
    if API_SERVER.pod in journal.applied:
        signature.note_signing_key(site)
        with suppress(NotYetError, StepError):  # there are weeks in which to try again
            signature.prepare_next_key(site)
    return ControlPlaneReport(
        offered_ca=site.authorities.checksum,
        ca_expiry=format_time(site.authorities.expiry),
        has_etcd=has_etcd(site),
        etcd=view,
        components={each.pod: _component(site, each, view) for each in components_of(site.node)},
        signing_key=journal.signing_key,
        signing_since=journal.signing_since,
        next_signing_key=signature.next_key_id(site),
        operation=journal.operation,
    )


def _component(site: Site, component: Component, view: EtcdView) -> ComponentReport:
    applied = site.journal.applied.get(component.pod)
    observed = site.journal.observed.get(component.pod)
    is_intact = applied and applied.files == files_of(component)
    return ComponentReport(
        is_installed=layout.manifest_file(component).exists(),
        complaint=complaint(component, site.node, view),
        checksums=Checksums(**applied.checksums._asdict()) if applied and is_intact else None,
        expiries=observed.expiries if observed else {},
        observed=observed.time if observed else None,
    )
