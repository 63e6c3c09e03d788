"""A player who does what the lessons' prompts say."""

from collections import deque

FRAME = 1 / 15
# The pupil acts on the prompt of this many seconds ago.
REACTION = 0.2
HELD = frozenset({"forward", "swing"})


class Pupil:
    """Goes only by what is on the screen: the prompt, the triangle, and how the hero moves."""

    def __init__(self):
        self._seen, self._frames = deque(maxlen=1 + round(REACTION / FRAME)), 0

    def __call__(self, session):
        """The actions to hold for a frame, and the degrees a second to turn right and up."""
        self._seen.append(session.mode.prompt)
        self._frames += 1
        prompt, mode, rise = self._seen[0], session.state.mode, session.camera.look.z

        def tapping(action):
            return {action} if self._frames % 4 < 2 else set()

        if "{respawn}" in self._seen[-1]:
            return tapping("respawn"), 0, 0
        if "turn a corner" in prompt:
            return HELD, 60, 0
        if "Now!" in prompt:
            return HELD | {"jump"}, 0, 0
        if "{zip}" in prompt:
            return tapping("zip" if mode == "air" else "jump"), 0, 0
        if "{zip_to}" in prompt:
            if mode == "zip":
                return set(), 0, 0
            return (tapping("zip_to"), 0, 0) if session.ledge else (set(), 15, 20 * (rise < 0.4))
        if "launch" in prompt:
            return tapping("jump"), 0, 0
        if "at a wall" in prompt:
            return HELD, 30 * (mode != "wall"), -30 * (rise > 0)
        if "{dive}" in prompt or ("out of it" in prompt and session.state.position.z > 70):
            return {"dive"}, 0, 0
        if "{glide}" in prompt:
            return {"glide"}, 0, 0
        return (HELD if "{swing}" in prompt else set()), 0, 0
