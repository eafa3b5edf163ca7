"""A key as its generated Secret holds it. A Secret's address is `namespace/name`."""

import re
from dataclasses import asdict, dataclass, field

from reconciler.drivers.secrets import Secrets

PLACEHOLDER = re.compile(
    r"\{\{[ \t]*\.(AccessKey|SecretKey|BucketName|BucketEndpoint|S3Endpoint)[ \t]*\}\}"
)
DEFAULT_FORMAT = {"access": "{{ .AccessKey }}", "secret": "{{ .SecretKey }}"}


@dataclass(frozen=True)
class Delivery:
    """The Secret's receipt. It holds the key itself, which a format may leave out or bury."""

    id: str
    access: str = field(repr=False)
    secret: str = field(repr=False)
    bucket: str
    hostname: str
    s3_host: str
    generation: int
    created: str
    format: dict[str, str]

    @classmethod
    def read(cls, secrets: Secrets, address: str) -> "Delivery | None":
        receipt = secrets.receipt(*address.split("/")) or {}
        return cls(**receipt) if receipt.keys() == cls.__annotations__.keys() else None

    def write(self, secrets: Secrets, address: str) -> None:
        namespace, name = address.split("/")
        secrets.write(namespace, name, self._entries(), asdict(self))

    def is_intact(self, secrets: Secrets, address: str) -> bool:
        return secrets.read(*address.split("/")) == self._entries()

    def withdraw(self, secrets: Secrets, address: str) -> None:
        """The Secret stays if a later key has taken it over."""
        if (present := self.read(secrets, address)) and present.id == self.id:
            secrets.delete(*address.split("/"))

    def _entries(self) -> dict[str, bytes]:
        values = {
            "AccessKey": self.access,
            "SecretKey": self.secret,
            "BucketName": self.bucket,
            "BucketEndpoint": self.hostname,
            "S3Endpoint": f"https://{self.s3_host}",
        }
        return {
            entry: PLACEHOLDER.sub(lambda match: values[match[1]], template).encode()
            for entry, template in self.format.items()
        }
