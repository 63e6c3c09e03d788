"""The hunt's score, and the best one on each level."""

from silkline.game.modes.mode import Outcome
from silkline.game.progress import load_progress
from silkline.world import World

# Points for a drone. Speed and a hit from behind each double them, and a surprise adds more.
DRONE, SURPRISE = 100, 200
# A cleared wave earns these for each point of health, and for each second that it took under par.
PER_HEALTH, PER_SECOND, PAR_SECONDS = 50, 10, 60.0


class Tally:
    def __init__(self, world: World, *, earns: bool) -> None:
        """Unless it `earns`, as for the autopilot, nothing is read or kept."""
        self._stored = load_progress() if earns else None
        self._level = self._stored.value.level(world) if self._stored else None
        self._best_before = self._level.best_hunt_score if self._level else 0
        self.score = self.downed = self.surprises = self.from_behind = self.at_speed = 0
        self._wave, self._wave_began = 1, 0.0

    def begin_wave(self, wave: int, seconds: float) -> None:
        self._wave, self._wave_began = wave, seconds

    def down(self, is_surprise: bool, is_behind: bool, is_fast: bool) -> str:
        """Count a drone, and return what to tell the player."""
        points = DRONE * (1 + is_behind) * (1 + is_fast) + SURPRISE * is_surprise
        self.score += points
        self.downed += 1
        self.surprises += is_surprise
        self.from_behind += is_behind
        self.at_speed += is_fast
        how = "Surprise" if is_surprise else "From behind" if is_behind else "Drone down"
        return f"{how}{', at speed' * is_fast}  +{points}"

    def clear_wave(self, seconds: float, health: int) -> int:
        """Returns the bonus."""
        spare = max(round(PAR_SECONDS - (seconds - self._wave_began)), 0)
        bonus = PER_HEALTH * health + PER_SECOND * spare
        self.score += bonus
        return bonus

    def keep(self) -> list[str]:
        """Store the result so far, and return anything that the player should be told."""
        if self._stored is None or self._level is None:
            return []
        self._level.best_wave = max(self._level.best_wave, self._wave)
        self._level.best_hunt_score = max(self._level.best_hunt_score, self.score)
        return [notice] if (notice := self._stored.save()) else []

    def outcome(self, title: str, seconds: float, hits_taken: int) -> Outcome:
        best = ""
        if self._level and self.score > self._best_before:
            best = ", a new best"
        elif self._best_before:
            best = f", best {self._best_before:,}"
        minutes, rest = divmod(round(seconds), 60)
        lines = (
            f"Score {self.score:,}{best}",
            f"Drones down {self.downed}: {self.from_behind} from behind, {self.at_speed} at speed",
            f"Time {minutes}:{rest:02}, hits taken {hits_taken}",
        )
        return Outcome(title, lines)
