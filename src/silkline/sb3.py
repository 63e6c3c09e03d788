"""The vector environment, in the form that Stable-Baselines3 takes."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from silkline.errors import BadValueError, MissingExtraError

try:
    from stable_baselines3.common.vec_env import VecEnv
except ModuleNotFoundError as error:
    # It is in no extra: PyTorch comes in builds of several gigabytes, and the user chooses one.
    raise MissingExtraError(
        f"This needs Stable-Baselines3, and {error.name} is missing. Run: "
        "pip install stable-baselines3"
    ) from None

from silkline.gym import Facts, Flags, SwingVectorEnv
from silkline.riders.races import Singles

__all__ = ["SwingVecEnv"]

Rows = int | Iterable[int] | None


def _facts_by_row(facts: Facts) -> list[Facts]:
    """Gymnasium has an array for each fact, and a mask whose name begins with an underscore."""
    names = [name for name in facts if not name.startswith("_")]
    columns = (facts[name].tolist() for name in names)
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


class SwingVecEnv(VecEnv):  # type: ignore[misc]
    """Many races on one `Crowd`. It takes the arguments of `silkline.gym.SwingVectorEnv`.

    A race that ends starts again in the same step, as it does in a `DummyVecEnv`.
    """

    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        self._envs = envs = SwingVectorEnv(num_envs, **options)
        self._actions: Any = None
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata["render_fps"] = envs.metadata["render_fps"]

    def reset(self) -> Singles:
        seen, facts = self._envs.reset(seed=self._seeds)
        self.reset_infos = _facts_by_row(facts)
        self._reset_seeds()
        self._reset_options()
        return seen

    def step_async(self, actions: Singles) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Singles, Singles, Flags, list[Facts]]:
        seen, rewards, terminated, truncated, facts = self._envs.step(self._actions)
        has_ended = terminated | truncated
        infos = _facts_by_row(facts | {"TimeLimit.truncated": truncated & ~terminated})
        if has_ended.any():
            first_seen, first_facts = self._envs.reset(options={"reset_mask": has_ended})
            first_infos = _facts_by_row(first_facts)
            for row in np.flatnonzero(has_ended).tolist():
                infos[row]["terminal_observation"] = seen[row].copy()
                seen[row], self.reset_infos[row] = first_seen[row], first_infos[row]
        return seen, rewards.astype(np.float32), has_ended, infos

    def close(self) -> None:
        self._envs.close()

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        return list(self._envs.render() or [None] * self.num_envs)

    def get_attr(self, attr_name: str, indices: Rows = None) -> list[Any]:
        """The rows share every attribute. A space is that of one row."""
        is_space = attr_name in ("observation_space", "action_space")
        value = getattr(self._envs, f"single_{attr_name}" if is_space else attr_name)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Rows = None) -> None:
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise BadValueError(f"The rows share {attr_name!r}. Set it for all, with no indices.")
        setattr(self._envs, attr_name, value)

    def env_method(
        self, method_name: str, *_: Any, indices: Rows = None, **options: Any
    ) -> list[Any]:
        """Only `render`: the rows are not environments of their own."""
        if method_name != "render":
            raise BadValueError(
                f"One row has no method {method_name!r}. Call reset, step or seed on the whole."
            )
        pictures = self.get_images()
        return [pictures[row] for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Rows = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
