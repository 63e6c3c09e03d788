"""Plays the sounds. With no device, Panda3D's null manager takes the calls and does nothing."""

import math
from functools import cache
from typing import Any, NamedTuple

from panda3d import core

from silkline._core.maths.vector import norm, saturate
from silkline._core.roster import FullBody
from silkline.game import synth
from silkline.game.settings import Settings
from silkline.state import Event, State

# The wind is silent at the first speed and at its loudest at the second, in m/s.
STILL_AIR, GALE = 6.0, 45.0
# Footsteps keep their own pace at this speed, in m/s.
RUNNING = 9.0
# A left or a right hand sounds from this far aside, in degrees.
HAND_ASIDE = {"left": -25.0, "right": 25.0}


class Voice(NamedTuple):
    sound: str
    loudness: float
    # If speed matters, it is that loud only from this speed, in m/s.
    full_speed: float = 0.0


# For each kind of event. The end of a move is heard as what follows it.
VOICES = {
    "attach": Voice("web", 0.6),
    "miss": Voice("miss", 0.6),
    "release": Voice("release", 0.25),
    "good_release": Voice("good_release", 0.75),
    "stumble": Voice("stumble", 0.6),
    "jump": Voice("jump", 0.8, 14.0),
    "land": Voice("land", 1.0, 16.0),
    "hit": Voice("bump", 1.0, 25.0),
    "wrap": Voice("wrap", 0.35),
    "unwrap": Voice("unwrap", 0.25),
    "reel": Voice("reel", 0.4),
    "slingshot": Voice("slingshot", 0.9),
    "zip": Voice("zip", 0.55),
    "perch": Voice("perch", 0.6),
    "wall_run": Voice("wall_run", 0.6),
    "vault": Voice("vault", 0.6),
    "dive": Voice("dive", 0.55),
    "loop": Voice("loop", 0.7),
    "glide": Voice("glide", 0.65),
    "whip": Voice("whip", 0.7),
    "crush": Voice("crush", 1.0),
}


def loudness_of(event: Event) -> float:
    voice = VOICES.get(event.kind)
    if voice is None or event.reason == "teleport":
        return 0.0
    return voice.loudness * (saturate(event.speed / voice.full_speed) if voice.full_speed else 1.0)


def loops_of(state: State) -> dict[str, tuple[float, float]]:
    """The loudness and the pace of each of `synth.LOOPS` that a state calls for."""
    speed, own_speed, mode = norm(state.velocity), norm(state._own_velocity), state.mode
    gust, body = saturate((speed - STILL_AIR) / (GALE - STILL_AIR)), FullBody(state._data)
    loops = {"wind": (gust**1.5, 0.7 + 0.9 * gust)}
    if mode in ("ground", "wall"):
        pace = min(max(own_speed / RUNNING, 0.6), 1.6)
        loops["steps"] = 0.3 * saturate(own_speed / RUNNING * 1.5 - 0.5), pace
    if mode == "glide":
        loops["flutter"] = 0.15 + 0.3 * gust, 0.8 + 0.6 * gust
    if draw := state.slingshot:
        loops["creak"] = 0.4 * draw, 0.7 + 0.8 * draw
    if body.haul.is_on:
        loops["haul"] = 0.5, 1.0
    elif any(body.ropes[hand].held and body.ropes[hand].is_wound for hand in (0, 1)):
        loops["ratchet"] = 0.25, 1.0
    return loops


class Sound:
    def __init__(self, base: Any) -> None:
        self._manager = base.sfxManagerList[0]
        self._files = core.VirtualFileSystem.get_global_ptr()
        self._files.mount(core.VirtualFileMountRamdisk(), "/silkline-sounds", 0)
        # Each is made when it is first heard, but for the wind, which takes as long as a frame.
        self._sound = cache(self._made)
        self._sound("wind")
        self._looping: set[str] = set()
        self._plays_wind = self._plays_moves = True

    def _made(self, name: str) -> Any:
        path, make = (
            f"/silkline-sounds/{name}.wav",
            (synth.SOUNDS | synth.MOVES | synth.LOOPS)[name],
        )
        self._files.write_file(path, synth.wav_bytes(make()), False)
        sound = self._manager.get_sound(path, True)
        sound.set_loop(name in synth.LOOPS)
        return sound

    def switch(self, settings: Settings) -> None:
        self._manager.set_volume(settings.volume)
        self._plays_wind, self._plays_moves = settings.wind_sound, settings.move_sounds

    def play(self, name: str, loudness: float = 0.7, degrees_right: float = 0.0) -> None:
        sound, angle = self._sound(name), math.radians(degrees_right)
        # The listener never moves, so a sound is placed by its bearing alone.
        sound.set_3d_attributes(math.sin(angle), math.cos(angle), 0.0, 0.0, 0.0, 0.0)
        sound.set_volume(loudness)
        sound.play()

    def splash(self, impact: float) -> None:
        if self._plays_moves:
            self.play("splash", saturate(impact / VOICES["land"].full_speed))

    def update(self, state: State, is_paused: bool) -> None:
        loops = {
            name: (loudness, pace)
            for name, (loudness, pace) in ({} if is_paused else loops_of(state)).items()
            if loudness and (self._plays_wind if name == "wind" else self._plays_moves)
        }
        for name in self._looping - loops.keys():
            self._sound(name).stop()
        for name, (loudness, pace) in loops.items():
            self._sound(name).set_volume(loudness)
            self._sound(name).set_play_rate(pace)
            if name not in self._looping:
                self.play(name, loudness)
        self._looping = set(loops)
        for event in state.events if self._plays_moves and not is_paused else ():
            if loudness := loudness_of(event):
                sound = self._sound(VOICES[event.kind].sound)
                # A sound that comes with every swing would tire the ear if it never changed.
                sound.set_play_rate(1.0 + 0.05 * math.sin(event.time * 1e3))
                self.play(VOICES[event.kind].sound, loudness, HAND_ASIDE.get(event.hand or "", 0.0))
