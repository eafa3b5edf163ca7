"""Python values that CEL reads as durations, timestamps and bytes, anywhere in an activation.

The engine takes times only as protobuf messages, which it knows by the name of their class and
of their descriptor. These look-alikes save a dependency that is slow to import.
"""

from types import SimpleNamespace

NANOSECONDS = 10**9
"""In a second."""


class _Time:
    def __init__(self, seconds: int, nanos: int) -> None:
        self.seconds = seconds
        self.nanos = nanos

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.seconds}, {self.nanos})"


class Duration(_Time):
    DESCRIPTOR = SimpleNamespace(full_name="google.protobuf.Duration")


class Timestamp(_Time):
    DESCRIPTOR = SimpleNamespace(full_name="google.protobuf.Timestamp")


def duration_value(nanoseconds: int) -> Duration:
    return Duration(*divmod(nanoseconds, NANOSECONDS))


def timestamp_value(seconds: int, nanos: int = 0) -> Timestamp:
    """Count from the start of 1970, in UTC."""
    return Timestamp(seconds, nanos)


def bytes_value(data: bytes) -> bytearray:
    """The engine would cut plain `bytes` at the first NUL."""
    return bytearray(data)
