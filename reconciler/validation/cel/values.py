"""Python values that CEL reads as durations, timestamps and bytes, anywhere in an activation.

The engine takes times only as protobuf messages, and asks of a message no more than its name and
its encoding. Supplying those two saves a dependency that is slow to import.
"""

from types import SimpleNamespace

NANOSECONDS = 10**9
"""In a second."""


def duration_value(nanoseconds: int) -> object:
    seconds, nanos = divmod(abs(nanoseconds), NANOSECONDS)
    sign = -1 if nanoseconds < 0 else 1
    return _message("google.protobuf.Duration", sign * seconds, sign * nanos)


def timestamp_value(seconds: int, nanos: int = 0) -> object:
    """Count from the start of 1970, in UTC."""
    return _message("google.protobuf.Timestamp", seconds, nanos)


def bytes_value(data: bytes) -> object:
    """The engine would cut plain `bytes` at the first NUL."""
    return bytearray(data)


def _message(name: str, seconds: int, nanos: int) -> object:
    encoded = b"\x08" + _varint(seconds) + b"\x10" + _varint(nanos)
    return SimpleNamespace(
        DESCRIPTOR=SimpleNamespace(full_name=name), SerializePartialToString=lambda: encoded
    )


def _varint(number: int) -> bytes:
    """Always ten bytes, which protobuf allows for any number."""
    unsigned = number % 2**64
    return bytes([*(unsigned >> shift & 0x7F | 0x80 for shift in range(0, 63, 7)), unsigned >> 63])
