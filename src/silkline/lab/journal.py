"""Results that are kept as they come, so that interrupted work need not be done again."""

import contextlib
import hashlib
import json
from typing import Any

import platformdirs

from silkline.lab.suite import Summary


def key_of(facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:24]


class Journal:
    """A line a result, in the user's cache folder. `task` is all that the results depend on.

    It is only ever a saving, so a line that cannot be read or written is passed over.
    """

    def __init__(self, task: Any) -> None:
        folder = platformdirs.user_cache_path("silkline", appauthor=False) / "progress"
        self._path = folder / f"{key_of(task)}.jsonl"
        self.results: dict[str, Summary] = {}
        with contextlib.suppress(OSError):
            for line in self._path.read_bytes().splitlines():
                with contextlib.suppress(ValueError, TypeError):
                    key, figures = json.loads(line)
                    self.results[key] = Summary(**figures)

    def keep(self, key: str, summary: Summary) -> None:
        self.results[key] = summary
        with contextlib.suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a", encoding="utf-8") as stream:
                # The break comes first, to part this line from one that a crash cut short.
                stream.write(f"\n{json.dumps([key, summary.as_dict()])}")

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()
