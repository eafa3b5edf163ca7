"""IONOS's Cloud API v6, in memory.

A test has `ionos.rows(kind)` and `ionos.one(kind)` for `datacenters`, `lans`, `ipblocks`, `k8s` and
`nodepools`, `ionos.add(path, **properties)` to make an object as someone else would, and what every
`Simulator` has. A slow state ends when its object has been read `ionos.polls` times (0 unless a
test sets it). Traffic must fit the OpenAPI document, but for the gaps that `contract.py` lists.
"""

from tests.simulators.ionos.api import Ionos

__all__ = ["Ionos"]
