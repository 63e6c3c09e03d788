"""Importing this registers `Silkline/Swing-v0` with Gymnasium: a race to a goal."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silkline._core.riders.race import ACTIONS, OBSERVATIONS
from silkline._system.threads import uninterrupted
from silkline.errors import BadValueError, needs_extra
from silkline.riders.races import Races, Singles
from silkline.spatial import checks
from silkline.spatial.values import Vec3
from silkline.tuning import Tuning
from silkline.world import World

with needs_extra("rl"):
    import gymnasium
    from gymnasium import spaces
    from gymnasium.utils import seeding
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space

__all__ = ["SwingEnv", "SwingVectorEnv"]

DISTANCE, TICKS, MOST_STEPS = 300.0, 4, 900

Facts = dict[str, Any]
Flags = NDArray[np.bool_]


class _NotResetError(BadValueError, gymnasium.error.ResetNeeded):
    pass


def _box(size: int) -> Any:
    return spaces.Box(-1.0, 1.0, (size,), np.float32)


def _metadata(races: Races, render_mode: str | None) -> Facts:
    if render_mode not in (None, "rgb_array"):
        raise BadValueError(f'render_mode must be "rgb_array" or None, not {render_mode!r}.')
    return {"render_fps": round(1.0 / races.seconds_a_step)}


def _require_reset(has_been: bool) -> None:
    if not has_been:
        raise _NotResetError("There is no race yet. Call reset() first.")


def _picture(races: Races, row: int) -> NDArray[np.uint8]:
    from silkline.riders.ray_picture import picture

    heading, goal = (Vec3(*races.racers[name][row].tolist()) for name in ("heading", "goal"))
    return picture(races.crowd.world, races.crowd.state(row), heading, goal)


class SwingEnv(gymnasium.Env[Singles, Singles]):
    """Reach a goal `distance` metres along a street, without touching the street.

    By default the world is the built-in city, and the tuning is `arcade` with the assists off.
    An action is held for `ticks` ticks.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 30}  # noqa: RUF012

    def __init__(
        self,
        *,
        world: World | None = None,
        tuning: Tuning | None = None,
        distance: float = DISTANCE,
        ticks: int = TICKS,
        render_mode: str | None = None,
    ) -> None:
        self._races, self._is_reset = Races(1, world, tuning, distance, ticks, 1), False
        self.metadata = self.metadata | _metadata(self._races, render_mode)
        self.render_mode = render_mode
        self.observation_space, self.action_space = _box(OBSERVATIONS), _box(ACTIONS)

    def reset(
        self, *, seed: int | None = None, options: Facts | None = None
    ) -> tuple[Singles, Facts]:
        super().reset(seed=None if seed is None else checks.whole_number(seed, "seed"))
        self._races.start(np.arange(1), [self.np_random])
        self._is_reset = True
        return self._races.observe()[0], self._facts()

    @uninterrupted()
    def step(self, action: Singles) -> tuple[Singles, float, bool, bool, Facts]:
        _require_reset(self._is_reset)
        self._races.act(action, (ACTIONS,), is_drawn=bool(self.render_mode))
        seen, racer = self._races.observe()[0], self._races.racers[0]
        return seen, float(racer["reward"]), bool(racer["has_ended"]), False, self._facts()

    def render(self) -> Any:
        _require_reset(self._is_reset)
        return _picture(self._races, 0) if self.render_mode else None

    def _facts(self) -> Facts:
        return {name: values[0].item() for name, values in self._races.facts().items()}


class SwingVectorEnv(VectorEnv[Singles, Singles, NDArray[Any]]):
    """Many `SwingEnv`s on one `Crowd`. With `reset(seed=s)`, row i matches one seeded `s + i`."""

    metadata = SwingEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        *,
        world: World | None = None,
        tuning: Tuning | None = None,
        distance: float = DISTANCE,
        ticks: int = TICKS,
        max_episode_steps: int = MOST_STEPS,
        threads: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.num_envs = count = checks.whole_number(num_envs, "num_envs", least=1)
        self._most_steps = checks.whole_number(max_episode_steps, "max_episode_steps", least=1)
        self._races = Races(count, world, tuning, distance, ticks, threads)
        self.metadata = self.metadata | _metadata(self._races, render_mode)
        self.render_mode = render_mode
        self.single_observation_space, self.single_action_space = _box(OBSERVATIONS), _box(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._dice: dict[int, np.random.Generator] = {}
        self._has_ended, self._everyone = np.zeros(count, bool), np.ones(count, bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Facts | None = None
    ) -> tuple[Singles, Facts]:
        """`seed` is the first row's, or one for each. `options["reset_mask"]` resets only some."""
        if options is not None and not isinstance(options, Mapping):
            raise BadValueError(f"options must be a dict or None, not {type(options).__name__}.")
        seeds, mask = self._seeds(seed), (options or {}).get("reset_mask")
        if mask is not None:
            _require_reset(bool(self._dice))
        rows = self._races.crowd._rows(mask)
        super().reset(seed=seeds[0])
        for row in rows.tolist():
            if seeds[row] is not None or row not in self._dice:
                self._dice[row] = seeding.np_random(seeds[row])[0]
        self._start(rows)
        self._has_ended[rows] = False
        return self._races.observe(), self._facts()

    @uninterrupted()
    def step(self, actions: Singles) -> tuple[Singles, NDArray[Any], Flags, Flags, Facts]:
        _require_reset(bool(self._dice))
        shape = self.num_envs, ACTIONS
        self._races.act(actions, shape, is_drawn=bool(self.render_mode), idle=self._has_ended)
        (ended,) = self._has_ended.nonzero()
        if len(ended):
            self._start(ended)
        seen, racers = self._races.observe(), self._races.racers
        terminated, truncated = racers["has_ended"].copy(), racers["steps"] >= self._most_steps
        self._has_ended = terminated | truncated
        return seen, racers["reward"].copy(), terminated, truncated, self._facts()

    def render(self) -> Any:
        _require_reset(bool(self._dice))
        rows = range(self.num_envs)
        return tuple(_picture(self._races, row) for row in rows) if self.render_mode else None

    def _seeds(self, seed: Any) -> list[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, Sequence) and not getattr(seed, "ndim", 0):
            first = checks.whole_number(seed, "seed")
            return list(range(first, first + self.num_envs))
        if len(seed) != self.num_envs:
            raise BadValueError(
                f"There are {len(seed)} seeds for {self.num_envs} rows. Give one each."
            )
        return [None if each is None else checks.whole_number(each, "seed") for each in seed]

    def _start(self, rows: NDArray[np.intp]) -> None:
        self._races.start(rows, [self._dice[row] for row in rows.tolist()])

    def _facts(self) -> Facts:
        facts = self._races.facts()
        # Gymnasium's way to say which rows have each fact.
        return facts | {f"_{name}": self._everyone.copy() for name in facts}


gymnasium.register(
    "Silkline/Swing-v0",
    entry_point="silkline.gym:SwingEnv",
    vector_entry_point="silkline.gym:SwingVectorEnv",
    max_episode_steps=MOST_STEPS,
)
