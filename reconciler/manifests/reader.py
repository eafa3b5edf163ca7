"""Parses many files: in parallel, and never the same content twice in a row."""

from collections.abc import Iterable, Mapping
from itertools import islice

from reconciler.core.parallel import parallel_map, processes_for
from reconciler.manifests.parse import Parsed, parse, split

_BYTES_PER_PROCESS = 200_000


class Reader:
    """Revisions share most of their files, so one reader should serve all that are compared."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[bytes, Parsed]] = {}

    def parse(self, files: Mapping[str, bytes]) -> list[Parsed]:
        last = self._last
        new = {
            path: data for path, data in files.items() if path not in last or last[path][0] != data
        }
        for (path, data), parsed in zip(new.items(), _parse_all(new), strict=True):
            last[path] = (data, parsed)
        return [last[path][1] for path in files]

    def keep_only(self, *paths: Iterable[str]) -> None:
        for path in set(self._last).difference(*paths):
            del self._last[path]


def _parse_all(files: Mapping[str, bytes]) -> list[Parsed]:
    processes = processes_for(sum(map(len, files.values())), _BYTES_PER_PROCESS)
    pieces = {
        path: split(data, processes) if len(data) > _BYTES_PER_PROCESS else [data]
        for path, data in files.items()
    }
    jobs = [(path, piece) for path in files for piece in pieces[path]]
    results = iter(parallel_map(lambda job: parse(*job), jobs, processes))
    return [
        _joined(path, data, list(islice(results, len(pieces[path]))))
        for path, data in files.items()
    ]


def _joined(path: str, data: bytes, parts: list[Parsed]) -> Parsed:
    if len(parts) == 1:
        return parts[0]
    if any(part.findings for part in parts):  # their lines count from the start of a piece
        return parse(path, data)
    documents, count = parts[0].documents, parts[0].count
    for part in parts[1:]:
        for document in part.documents:
            origin = document.origin._replace(document=document.origin.document + count)
            documents.append(document._replace(origin=origin))
        count += part.count
    return Parsed(documents, sum(part.skipped for part in parts), [], count)
