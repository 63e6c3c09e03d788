"""A page for choosing a file."""

import os
import string
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path

import platformdirs
from rich.filesize import decimal

from silkline.game.menu import Menu, Row, Sheet
from silkline.levels.packed import PACKED_ENDINGS

# The rest of a larger folder is left out, so that the game does not stall on it.
MOST_ENTRIES = 20_000


def _ending(name: str) -> str:
    path = Path(name.lower())
    return (Path(path.stem) if path.suffix in PACKED_ENDINGS else path).suffix


def _usual_folders() -> dict[str, Path]:
    folders = {}
    with suppress(RuntimeError):
        folders = {"Home": Path.home(), "Downloads": platformdirs.user_downloads_path()}
    with suppress(OSError):
        folders["Where the game was started"] = Path.cwd()
    if sys.platform == "win32":
        folders |= {f"{letter}:": Path(f"{letter}:/") for letter in string.ascii_uppercase}
    return {name: folder for name, folder in folders.items() if os.path.isdir(folder)}  # noqa: PTH112


class FileChooser:
    """It keeps its folder from one visit to the next."""

    def __init__(
        self, menu: Menu, title: str, endings: Collection[str], chosen: Callable[[Path], None]
    ) -> None:
        self._menu, self._title, self._endings, self._chosen = menu, title, endings, chosen
        self._folder: Path | None = None
        self._shows_all = False

    def open(self, folder: Path | None = None) -> None:
        """`folder` is where to begin, on the first visit."""
        usual = [*_usual_folders().values(), Path(os.sep)]
        last = self._folder or folder or usual[-2 if len(usual) > 1 else 0]
        # It may have been moved since, or be on a drive that is unplugged.
        self._folder = next(filter(os.path.isdir, (last, *last.parents)), usual[0])
        self._menu.push(partial(self._page, self._folder))

    def _enter(self, folder: Path, came_from: str = "") -> None:
        self._folder = folder
        self._menu.replace(partial(self._page, folder, came_from))

    def _page(self, folder: Path, came_from: str = "") -> Sheet:
        rows = [self._menu.back_row(), Row("Go to", partial(self._menu.push, self._places_page))]
        if folder.parent != folder:
            rows.append(Row("Up a folder", partial(self._enter, folder.parent, folder.name)))
        try:
            found, note = self._entries(folder)
        except OSError as error:
            found, note = [], f"This folder cannot be read: {error.strerror or error}."
        names = [row.text for row in found]
        first = len(rows) + (names.index(f"{came_from}/") if f"{came_from}/" in names else 0)
        switch = Row(
            "Show every file", self._toggle, "on" if self._shows_all else "off", adjust=self._toggle
        )
        return Sheet(
            self._title,
            [*rows, *found, switch],
            f"{folder}\n{note}".strip(),
            is_wide=True,
            first=first if found else len(rows) - 1,
            is_alphabetical=True,
        )

    def _toggle(self, step: int = 1) -> None:
        self._shows_all = not self._shows_all

    def _entries(self, folder: Path) -> tuple[list[Row], str]:
        folders: list[Row] = []
        files: list[Row] = []
        note = ""
        with os.scandir(folder) as entries:
            for count, entry in enumerate(entries):
                if count == MOST_ENTRIES:
                    note = f"Only {MOST_ENTRIES:,} of its files are listed."
                    break
                if entry.name.startswith(".") and not self._shows_all:
                    continue
                with suppress(OSError):
                    path = folder / entry.name
                    if entry.is_dir():
                        folders.append(Row(f"{entry.name}/", partial(self._enter, path)))
                    elif entry.is_file() and (
                        self._shows_all or _ending(entry.name) in self._endings
                    ):
                        size = decimal(entry.stat().st_size)
                        files.append(Row(entry.name, partial(self._chosen, path), size))
        if not (files or folders):
            note = f"Nothing here ends in {', '.join(self._endings)}."
        by_name = partial(sorted, key=lambda row: row.text.casefold())
        return [*by_name(folders), *by_name(files)], note

    def _places_page(self) -> Sheet:
        def go(folder: Path) -> None:
            self._menu.back()
            self._enter(folder)

        places = _usual_folders().items()
        rows = [Row(name, partial(go, folder), about=str(folder)) for name, folder in places]
        return Sheet("Go to", [*rows, self._menu.back_row()], is_wide=True)
