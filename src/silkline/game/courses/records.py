"""The best run on each course. It is filed so that a menu finds it without laying the course."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from silkline.game.courses.course import Course
from silkline.game.modes.best_times import Best, digest_of, tuning_facts
from silkline.game.stored import Stored, config_folder
from silkline.tuning import Tuning
from silkline.world import World

VERSION = 1


class CourseBest(Best):
    """Its `route` is the course's name, and the last three are a `Venue`'s digests."""

    medal: Literal["Gold", "Silver", "Bronze", ""]
    shape: str
    file: str
    tuning: str


class CourseTimes(BaseModel):
    model_config = ConfigDict(extra="forbid")

    runs: dict[str, CourseBest] = {}


def load_course_times() -> Stored[CourseTimes]:
    return Stored(config_folder() / "course_times.toml", CourseTimes, VERSION)


class Venue(NamedTuple):
    """A level and a tuning: the level's name, and digests of its shape, its path and the tuning."""

    level: str
    shape: str
    file: str
    tuning: str

    @classmethod
    def of(cls, world: World, tuning: Tuning) -> "Venue":
        level = world._level
        file = digest_of(str(level.source.get("file", level.name)))
        return cls(level.name, world._identity()["digest"], file, digest_of(*tuning_facts(tuning)))

    def key_of(self, course: Course) -> str:
        layout = course.layout
        places = [layout.start, *(gate.centre for gate in layout.gates)]
        # In whole metres, as integers, which have no negative zero.
        metres = [[round(each) for each in place] for place in places]
        return digest_of(self.shape, self.tuning, course.name, metres)

    def runs(self, times: CourseTimes, name: str) -> dict[str, CourseBest]:
        """On a course, however it was laid and however the level read. The fastest is first."""
        return {
            key: run
            for key, run in sorted(times.runs.items(), key=lambda each: each[1].seconds)
            if (run.route, run.tuning) == (name, self.tuning)
            and (run.shape == self.shape or run.file == self.file)
        }
