"""Keeps gRPC on the real clock while a test sets `time.time`.

Its Python layer reckons deadlines by `time.time` and its core by the system's clock. If the two
differ, a server never starts, or every call is late.
"""

import time
from types import SimpleNamespace

from grpc import _channel, _common, _server
from grpc._cython import cygrpc


def keep_real_time():
    real = SimpleNamespace(**vars(time) | {"time": lambda: time.time_ns() / 1e9})
    for module in (_channel, _common, _server, cygrpc):
        module.time = real
