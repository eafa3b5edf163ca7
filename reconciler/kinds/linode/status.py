"""What the status of every Linode kind is made of."""

from typing import Annotated, Literal

from pydantic import Field

from reconciler.kinds.base import DateTime, Int64, ListMap, Model

_DNS_LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_QUALIFIED_NAME = rf"^({_DNS_LABEL}(\.{_DNS_LABEL})*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$"
_REASON = "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$"


class Condition(Model):
    type: str = Field(max_length=316, pattern=_QUALIFIED_NAME)
    """The aspect of health that this is about, such as Ready."""
    status: Literal["True", "False", "Unknown"]
    """Whether it holds."""
    reason: str = Field(min_length=1, max_length=1024, pattern=_REASON)
    """Why, in one CamelCase word for programs to match."""
    message: str = Field(max_length=32768)
    """Why, for people. May be empty."""
    last_transition_time: DateTime
    """Never set. The state branch's history tells when the status changed."""
    observed_generation: Int64 | None = Field(None, ge=0)
    """Never set, since resources in Git have no generation."""


class EmptyStatus(Model):
    """The status of a kind that has no counterpart in the cloud."""


class ConditionStatus(Model):
    conditions: Annotated[list[Condition], ListMap("type")] | None = None
    """The aspects of health, one entry for each."""


class FailureStatus(ConditionStatus):
    failure_reason: str | None = None
    """A short code for a failure that trying again will not mend."""
    failure_message: str | None = None
    """That failure, explained for people."""


class CloudStatus(FailureStatus):
    ready: bool = False
    """Whether the cloud object exists and can be used."""
