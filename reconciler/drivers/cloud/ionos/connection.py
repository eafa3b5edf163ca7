"""Connection Secrets, in the secrets directory. Only a cluster has anything to put in one."""

from base64 import b64decode
from collections.abc import Iterator, Sequence

import yaml

from reconciler.drivers.cloud.calls import CloudError
from reconciler.drivers.cloud.ionos.client import Ionos
from reconciler.drivers.cloud.ionos.managed import Managed
from reconciler.drivers.cloud.objects import Desired, Found, Output, Ref
from reconciler.drivers.cloud.provider import ObjectType, Place, RefusedError, Request
from reconciler.drivers.secrets import is_secret_name
from reconciler.kinds.ionos.crossplane import ManagedSpec

_STORE_NAMESPACE = "crossplane-system"
"""Where Crossplane's default store keeps the Secrets of cluster-wide resources."""
_RECEIPT = "ionos"


def connection_secrets(managed: Managed) -> Iterator[Desired]:
    fields = {"of": managed.ref.type, "id": Output(managed.ref)}
    for namespace, name in sorted(set(_destinations(managed.spec))):
        path = f"{namespace}/{name}"
        if not (is_secret_name(namespace) and is_secret_name(name)):
            raise RefusedError(f"no Secret can be called {path!r}. Use a-z, 0-9, '-' and '.'")
        ref = Ref(managed.ref.owner, ConnectionSecret.name, path)
        yield Desired(ref, managed.account, path, fields, scope=[namespace, name])


def _destinations(spec: ManagedSpec) -> Iterator[tuple[str, str]]:
    if secret := spec.write_connection_secret_to_ref:
        yield secret.namespace, secret.name
    if publication := spec.publish_connection_details_to:
        if publication.config_ref.name != "default":
            raise RefusedError(
                f"there is no secret store {publication.config_ref.name}. "
                "Use default, which is the secrets directory"
            )
        if publication.metadata and any(publication.metadata.model_dump().values()):
            raise RefusedError(
                "the secrets directory has no place for labels, annotations or a type. "
                "Remove metadata from publishConnectionDetailsTo"
            )
        yield _STORE_NAMESPACE, publication.name


class ConnectionSecret(ObjectType[Ionos]):
    name = "connection-secret"
    is_marked = True

    def list(self, client: Ionos, place: Place) -> Sequence[Found]:
        receipt = client.secrets.receipt(*place.scope)
        if receipt is None:
            return []
        path, ours = "/".join(place.scope), receipt.get(_RECEIPT, {"mark": "", "fields": {}})
        return [Found(ours["mark"], path, ours["fields"], marks=frozenset([ours["mark"]]))]

    def create(self, client: Ionos, request: Request) -> None:
        namespace, name = request.place.scope
        client.secrets.prepare(namespace, name)
        is_cluster = request.fields["of"] == "cluster"
        entries = _details(client, request.fields["id"]) if is_cluster else {}
        if any(other.id != request.mark for other in self.list(client, request.place)):
            raise CloudError(
                f"the Secret {request.name} is another resource's. Choose another name"
            )
        receipt = {_RECEIPT: {"mark": request.mark, "fields": request.fields}}
        client.secrets.write(namespace, name, entries, receipt)

    def update(self, client: Ionos, found: Found, request: Request) -> None:
        self.create(client, request)

    def delete(self, client: Ionos, found: Found, place: Place) -> None:
        client.secrets.delete(*place.scope)


def _details(client: Ionos, cluster_id: str) -> dict[str, bytes]:
    kubeconfig = client.get_yaml(f"/k8s/{cluster_id}/kubeconfig")
    try:
        parsed = yaml.safe_load(kubeconfig)
    except yaml.YAMLError:
        raise CloudError("the kubeconfig from IONOS is not YAML") from None  # the error quotes it
    cluster, user = parsed["clusters"][0], parsed["users"][0]["user"]
    return {
        "kubeconfig": kubeconfig,
        "name": cluster["name"].encode(),
        "server": cluster["cluster"]["server"].encode(),
        "caData": b64decode(cluster["cluster"]["certificate-authority-data"]),
        "token": user["token"].encode(),
    }
