"""Finds the cloud's object for a target: one that is ours already, or one to adopt."""

from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.objects import Found, Record
from reconciler.drivers.cloud.provider import Place
from reconciler.drivers.cloud.target import Target


async def locate(target: Target, since: float) -> Found | None:
    before, adopt, place = target.before, target.desired.adopt, target.request.place
    if before and adopt and before.id not in (None, adopt):
        raise CloudError(f"the {target.ref} is {before.id} already, and cannot become {adopt}")
    if before and target.type.stays_in_scope and before.scope != place.scope:
        await _refuse_to_move(target, before)
    elif before and (
        found := await target.session.ours(
            before._replace(account=target.desired.account), place, since
        )
    ):
        if adopt and not target.desired.is_only_observed:  # it may have only observed till now
            _refuse_if_owned(target, found)
        return found
    if before and before.id and before.account != target.desired.account:
        raise CloudError(f"the new credentials do not see the {target.ref} {before.id}")
    return await _adopt(target)


async def _refuse_to_move(target: Target, before: Record) -> None:
    if await target.session.ours(before, Place(None, before.scope)):
        raise CloudError(
            f"the {target.ref} is in {before.scope}, and cannot move to "
            f"{target.request.place.scope}. To start anew, remove the resource and add another"
        )


async def _adopt(target: Target) -> Found | None:
    """Take what is named by id, or is inside an object that we made. Nothing else is ours."""
    session, desired = target.session, target.desired
    listing = await session.listing(desired, target.request.place)
    if desired.adopt and session.commitment is None and desired.adopt not in listing.by_id:
        found = Found(desired.adopt, target.request.name, target.request.fields)
    elif desired.adopt and desired.adopt not in listing.by_id:
        raise CloudError(f"there is no {target.ref.type} {desired.adopt} to adopt")
    elif desired.adopt:
        found = listing.by_id[desired.adopt]
    elif target.request.name in listing.by_name:
        found = listing.by_name[target.request.name]
        if target.type.comes_with_parent:
            return found
        parent = desired.parent and session.agenda.desired.get(desired.parent)
        if not parent or parent.adopt:
            raise CloudError(
                f"the {target.ref.type} {found.name} exists already (id {found.id}), and is not "
                "this resource's. Choose another name, or adopt it by its id"
            )
    else:
        return None
    if not desired.is_only_observed:
        _refuse_if_owned(target, found)
    target.differences(found)  # refuses what can never match, before it becomes ours to delete
    target.announce("adopt")
    return found


def _refuse_if_owned(target: Target, found: Found) -> None:
    claim = target.record()._replace(id=found.id)
    if holder := target.session.other_holder(claim, to_adopt=True):
        raise CloudError(f"the {target.ref.type} {found.name} belongs to {holder}")
