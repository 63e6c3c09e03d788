"""The title, and its pages for choosing a place and a hero."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from silkline.animation.rigs.model import Model, load_model
from silkline.game.costumes import COSTUMES
from silkline.game.menu import Row, Sheet
from silkline.game.progress import Recent, load_progress, remember
from silkline.game.session import Session
from silkline.game.ui.file_pages import FileChooser
from silkline.levels.kinds import ENDINGS
from silkline.world import World

if TYPE_CHECKING:
    from silkline.game.shell import Shell

HERO_ENDINGS = (".glb", ".gltf", ".vrm")


def keep_recent(kind: str, file: Path, options: dict[str, Any]) -> str:
    """Among the "places" or the "heroes". Returns what the player should be told."""
    stored = load_progress()
    plain = {
        name: str(value.absolute()) if isinstance(value, Path) else value
        for name, value in options.items()
        if name != "detail"
    }
    remember(getattr(stored.value, kind), file, plain)
    return stored.save()


def place_name(world: World) -> str:
    source = world._level.source
    return Path(source["file"]).name if "file" in source else f"City {source.get('seed', 0)}"


class TitlePages:
    def __init__(self, shell: "Shell", hero_file: Path | None, detail: bool) -> None:
        self._shell, self._menu = shell, shell.menu
        self._hero_file, self._detail = hero_file, detail
        self._seed: int = shell.session.world._level.source.get("seed", 0)
        self._levels = FileChooser(shell.menu, "Open a map or a level", ENDINGS, self._open_place)
        self._heroes = FileChooser(shell.menu, "Open a character", HERO_ENDINGS, self._open_hero)

    def first(self) -> Sheet:
        shell, push, stored = self._shell, self._menu.push, load_progress()
        shell.game.hud.notify(stored.problem)
        is_new = not (stored.value.lessons or stored.value.levels)
        lessons = shell.mode_pages.lessons_row(stored.value)
        hero = self._hero_file.name if self._hero_file else self._costume.capitalize()
        rows = [
            Row("Play", partial(push, shell.mode_pages.modes)),
            lessons._replace(about=""),
            Row("Place", partial(push, self._places), place_name(shell.session.world)),
            Row("Hero", partial(push, self._hero_page), hero),
            shell.settings_pages.row(),
            Row("Quit", shell.quit),
        ]
        return Sheet("", rows, first=int(is_new))

    @property
    def _costume(self) -> str:
        return self._shell.display.stored.value.costume

    def _file_rows(
        self, recents: list[Recent], chooser: FileChooser, about: str, open: Callable[..., None]
    ) -> list[Row]:
        def row(recent: Recent) -> Row:
            file = Path(recent.file)
            state = "recent" if os.path.exists(file) else "missing"  # noqa: PTH110
            return Row(
                file.name, partial(open, file, dict(recent.options)), state, str(file.parent)
            )

        rows = [*map(row, recents)]
        browse = partial(chooser.open, Path(recents[0].file).parent if recents else None)
        return [Row("Open a file", browse, about=about), *rows, self._menu.back_row()]

    def _places(self) -> Sheet:
        def change_seed(step: int) -> None:
            self._seed = max(self._seed + step, 0)

        def build() -> None:
            city = partial(World.city, self._seed, detail=self._detail)
            self._load(f"Building city {self._seed}", city)

        about = "Each number is another city."
        built_in = Row("Built-in city", build, str(self._seed), about, change_seed)
        kinds = "OpenStreetMap, GeoJSON, CityJSON or a GIS file; or glTF, OBJ, STL or PLY."
        files = self._file_rows(load_progress().value.places, self._levels, kinds, self._open_place)
        return Sheet("Place", [built_in, *files])

    def _open_place(self, file: Path, options: dict[str, Any] | None = None) -> None:
        given = options or {}
        reading: dict[str, Any] = given | {"detail": self._detail}
        read = partial(World.load, file, **reading)
        self._load(file.name, read, partial(keep_recent, "places", file, given))

    def _load(self, what: str, read: Callable[[], World], keep: Callable[[], str] = str) -> None:
        shell = self._shell
        tuning = shell.session.hero.tuning

        def arrive(session: Session) -> None:
            shell.move_to(session)
            if any(each.startswith("skipped") for each in session.world._level.tally):
                shell.game.hud.notify("Some of this file was skipped.")
            shell.game.hud.notify(keep())
            self._menu.go_to(0)

        shell.waiting.start(what, lambda: Session(read(), tuning), arrive)

    def _hero_page(self) -> Sheet:
        def wear(step: int) -> None:
            names, settings = [*COSTUMES], self._shell.display.stored.value
            if self._hero_file:
                self._hero_file = None
                self._shell.game.change_hero(None)
            else:
                settings.costume = names[(names.index(self._costume) + step) % len(names)]
                self._shell.save_settings()

        own = Row("The courier", partial(wear, 1), self._costume, "Silkline's own hero.", wear)
        kinds = "Any rigged humanoid in glTF, GLB or VRM."
        files = self._file_rows(load_progress().value.heroes, self._heroes, kinds, self._open_hero)
        return Sheet("Hero", [own, *files])

    def _open_hero(self, file: Path, bones: dict[str, str] | None = None) -> None:
        def wear(model: Model) -> None:
            game = self._shell.game
            game.change_hero(model)
            self._hero_file = file
            if model.skipped:
                game.hud.notify("Some of this file was skipped.")
            game.hud.notify(keep_recent("heroes", file, bones or {}))
            self._menu.back_to_first()

        self._shell.waiting.start(file.name, partial(load_model, file, bones), wear)
