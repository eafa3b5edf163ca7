"""Whose credentials a ProviderConfig means. It cannot read the host's files or variables."""

from reconciler.core.resource import Key
from reconciler.drivers.cloud.ionos.credentials import VARIABLES
from reconciler.drivers.cloud.ionos.references import is_optional
from reconciler.drivers.cloud.objects import Account
from reconciler.drivers.cloud.provider import RefusedError, World
from reconciler.kinds.ionos.crossplane import PROVIDER_GROUP, ByName
from reconciler.kinds.ionos.provider import ProviderConfigSpec

_OPERATORS = Account("ionos")


def account_of(reference: ByName, world: World) -> Account:
    key = Key(PROVIDER_GROUP, "ProviderConfig", "", reference.name)
    if key not in world.resources:
        if reference.name == "default" or is_optional(reference):
            return _OPERATORS
        raise RefusedError(
            f"there is no {key}. Add it, or leave providerConfigRef out to use IONOS_TOKEN"
        )
    given = ProviderConfigSpec.model_validate(world.resources[key].body["spec"]).credentials
    if given.source == "Secret" and (secret := given.secret_ref):
        return Account("ionos", secret.namespace, secret.name, secret.key)
    if given.source == "Environment" and given.env and given.env.name in VARIABLES:
        return _OPERATORS
    raise RefusedError(
        f"{key} cannot have these credentials from the source {given.source}: what is read on "
        "the host is the operator's choice. Use a Secret, or Environment with IONOS_TOKEN"
    )
