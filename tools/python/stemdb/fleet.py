"""Many stores that answer as one."""

import os
from collections.abc import Iterable, Mapping

from stemdb import _native
from stemdb.handle import Handle
from stemdb.keywords import as_dict
from stemdb.questions import Questions
from stemdb.reader import Reader
from stemdb.results import FleetHit
from stemdb.store import Path, native_path

Paths = Path | Iterable[Path]


def native_paths(paths: Paths) -> list[bytes]:
    several = [paths] if isinstance(paths, str | bytes | os.PathLike) else [*paths]
    if any(isinstance(path, Reader) for path in several):
        raise TypeError("a fleet takes open stores by name, in a dict")
    return [native_path(path) for path in several]


class Fleet(Questions[FleetHit]):
    """Recalls and counts exactly as one store of all the events would, and names each hit's store.

    `_store` is a symbol for `by`, `until_next`, `distinct` and `latest`. Each question sees each
    store's latest commit. It is safe to share between threads.
    """

    def __init__(
        self,
        stores: Paths | Mapping[str, Reader],
        *,
        zone: str | None = None,
        scope: Mapping[str, str] | None = None,
        threads: int = 1,
    ) -> None:
        """From a folder of .stem files, from paths, or from open stores by name.

        `zone` is needed if theirs differ. `scope` is as for Store.scoped. A recall may search
        `threads` stores at once.
        """
        labels = as_dict("the scope", scope or {})
        if isinstance(stores, Mapping):
            for name, store in stores.items():
                if not isinstance(name, str) or not isinstance(store, Reader):
                    raise TypeError(f"a fleet takes open stores by name, not {name!r}: {store!r}")
            fleet = _native.Fleet(
                [(name, each._reader) for name, each in stores.items()], zone, labels, threads
            )
        else:
            fleet = _native.Fleet.open(native_paths(stores), zone, labels, threads, [])
        self.names = tuple(fleet.names())
        super().__init__(Handle(fleet, "fleet"))

    def __repr__(self) -> str:
        return f"<Fleet of {len(self.names)} store{'s' * (len(self.names) != 1)}>"
