"""The game's sounds, made from noise and sine waves."""

import io
import wave
from collections.abc import Callable

import numpy as np

from silkline.spatial.checks import Floats

RATE = 22_050


def _times(seconds: float) -> Floats:
    return np.arange(round(seconds * RATE)) / RATE


def _noise(seconds: float, centre: float, octaves: float) -> Floats:
    """A band of noise. Made in the frequency domain, so it loops with no click."""
    count = len(_times(seconds))
    pitch = np.log2(np.fft.rfftfreq(count, 1.0 / RATE).clip(1.0) / centre)
    phases = np.exp(2j * np.pi * np.random.default_rng(0).random(len(pitch)))
    samples = np.fft.irfft(np.exp(-((pitch / octaves) ** 2)) * phases, count)
    return np.asarray(samples / np.abs(samples).max())


def _sweep(seconds: float, start: float, end: float) -> Floats:
    return np.sin(2.0 * np.pi * np.cumsum(np.geomspace(start, end, len(_times(seconds)))) / RATE)


def _struck(samples: Floats, fade_seconds: float) -> Floats:
    times = np.arange(len(samples)) / RATE
    ends = np.minimum(times / 0.004, (times[-1] - times) / 0.02).clip(max=1.0)
    return np.asarray(samples * ends * np.exp(-times / fade_seconds))


def _whoosh(seconds: float, start: float, end: float, width: float) -> Floats:
    """A band of noise, about `width` hertz wide, whose pitch slides."""
    return _noise(seconds, width / 3.0, 1.3) * _sweep(seconds, start, end)


def _swell(samples: Floats, peak: float) -> Floats:
    """Loudest at the share `peak` of its length."""
    shares = np.linspace(0.0, 1.0, len(samples))
    return np.asarray(samples * np.interp(shares, (0.0, peak, 1.0), (0.0, 1.0, 0.0)) ** 2)


def _mixed(*parts: tuple[float, Floats], seconds: float = 0.0) -> Floats:
    """Each part has the second at which it starts."""
    starts = [round(start * RATE) for start, _ in parts]
    ends = [start + len(part) for start, (_, part) in zip(starts, parts, strict=True)]
    mix = np.zeros(max(*ends, round(seconds * RATE)))
    for start, end, (_, part) in zip(starts, ends, parts, strict=True):
        mix[start:end] += part
    return mix


def _pluck(seconds: float, start: float, end: float) -> Floats:
    """A string, whose overtones die first."""
    tones = (
        _struck(_sweep(seconds, n * start, n * end) / n, seconds / (2 + n)) for n in (1, 2, 3, 5)
    )
    return np.asarray(sum(tones))


def _chime(gap: float, *pitches: float) -> Floats:
    """Notes that start `gap` seconds apart, and ring on."""
    return _mixed(*((n * gap, _pluck(0.5, pitch, pitch)) for n, pitch in enumerate(pitches)))


def _thud(seconds: float, pitch: float) -> Floats:
    body = _sweep(seconds, pitch, pitch / 3.0) + 0.6 * _noise(seconds, 2.2 * pitch, 1.5)
    return _struck(body, seconds / 4.3)


def _tick(pitch: float) -> Floats:
    return _struck(_noise(0.04, pitch, 0.4), 0.007)


def _throbbing(samples: Floats, beats: int, depth: float) -> Floats:
    """A whole number of beats, so that it still loops."""
    beat = np.cos(np.linspace(0.0, 2.0 * np.pi * beats, len(samples), endpoint=False))
    return np.asarray(samples * (1.0 - depth * (0.5 + 0.5 * beat)))


# Each is heard once, as a move begins.
MOVES: dict[str, Callable[[], Floats]] = {
    "web": lambda: _struck(_noise(0.22, 4200.0, 1.0) + 0.5 * _sweep(0.22, 2400.0, 350.0), 0.05),
    "miss": lambda: _struck(_noise(0.12, 1500.0, 0.8), 0.03),
    "release": lambda: _struck(_whoosh(0.14, 1800.0, 4200.0, 500.0), 0.05),
    "good_release": lambda: _mixed(
        (0.0, _swell(_whoosh(0.5, 400.0, 2600.0, 600.0), 0.2)),
        (0.0, 0.3 * _pluck(0.4, 659.0, 659.0)),
        (0.08, 0.35 * _pluck(0.5, 988.0, 988.0)),
    ),
    "stumble": lambda: _throbbing(_pluck(0.4, 330.0, 150.0), 5, 0.7),
    "jump": lambda: _struck(_noise(0.3, 800.0, 1.2), 0.09),
    "land": lambda: _thud(0.3, 120.0),
    "bump": lambda: _mixed((0.0, _thud(0.14, 300.0)), (0.0, 0.5 * _tick(1300.0))),
    "splash": lambda: _mixed(
        (0.0, 0.8 * _thud(0.2, 190.0)),
        (0.02, _struck(_noise(0.8, 2600.0, 1.7), 0.2)),
        *(
            (0.2 + 0.09 * n, 0.15 * _struck(_sweep(0.06, 420.0 + n % 3 * 170, 1300.0), 0.03))
            for n in range(5)
        ),
    ),
    "wrap": lambda: _pluck(0.18, 520.0, 700.0),
    "unwrap": lambda: _pluck(0.18, 440.0, 300.0),
    "reel": lambda: _mixed(*((0.16 * (n / 6) ** 0.7, _tick(1500.0 + 260.0 * n)) for n in range(7))),
    "slingshot": lambda: _mixed(
        (0.0, _pluck(0.6, 150.0, 85.0)), (0.02, _swell(_whoosh(0.55, 2600.0, 500.0, 900.0), 0.12))
    ),
    "zip": lambda: _mixed(
        (0.0, _tick(5000.0)),
        (0.02, _swell(_throbbing(_whoosh(0.42, 700.0, 3600.0, 90.0), 24, 0.7), 0.45)),
    ),
    "perch": lambda: _mixed((0.0, _thud(0.08, 480.0)), (0.09, 0.7 * _thud(0.1, 400.0))),
    "wall_run": lambda: _mixed(
        (0.0, 0.7 * _thud(0.08, 240.0)), (0.0, _struck(_whoosh(0.3, 2500.0, 1500.0, 1200.0), 0.13))
    ),
    "vault": lambda: _mixed(
        (0.0, _tick(900.0)), (0.04, 0.7 * _swell(_whoosh(0.34, 350.0, 1100.0, 260.0), 0.4))
    ),
    "dive": lambda: _swell(_whoosh(0.9, 2200.0, 450.0, 300.0), 0.3),
    "loop": lambda: _swell(_throbbing(_whoosh(1.1, 250.0, 1500.0, 200.0), 3, 0.8), 0.6),
    "glide": lambda: _mixed(
        (0.0, _swell(_noise(0.12, 1100.0, 1.0), 0.8) * 0.5),
        (0.1, _struck(_throbbing(_noise(0.4, 330.0, 1.4), 9, 0.8), 0.13)),
    ),
    "whip": lambda: _mixed(
        (0.0, 0.6 * _swell(_whoosh(0.2, 600.0, 5000.0, 800.0), 0.85)),
        (0.18, _struck(_noise(0.1, 5500.0, 1.6), 0.015)),
    ),
    "crush": lambda: _mixed(
        (0.0, _thud(0.7, 90.0)),
        *((0.05 * n**1.3, 0.6 * _tick(2400.0 - 260.0 * n)) for n in range(7)),
    ),
}
# Each goes on for as long as a move does.
LOOPS: dict[str, Callable[[], Floats]] = {
    "wind": lambda: _throbbing(_noise(4.0, 330.0, 2.0), 2, 0.3),
    "steps": lambda: _mixed((0.0, _thud(0.08, 210.0)), (0.25, _thud(0.08, 180.0)), seconds=0.5),
    "flutter": lambda: _throbbing(_noise(1.0, 620.0, 0.9), 17, 0.85),
    "creak": lambda: _mixed(
        *((n / 30, _pluck(0.03, 620.0, 660.0 + n % 4 * 20)) for n in range(12)), seconds=0.4
    ),
    "ratchet": lambda: _mixed(
        *((n / 15, _tick(3000.0 - n % 2 * 500)) for n in range(6)), seconds=0.4
    ),
    "haul": lambda: _mixed(
        (0.0, _swell(_whoosh(0.3, 900.0, 1300.0, 500.0), 0.6)),
        (0.28, 0.5 * _pluck(0.15, 190.0, 240.0)),
        seconds=0.5,
    ),
}
# What a mode may ask for with a `Cue`, beside those.
SOUNDS: dict[str, Callable[[], Floats]] = {
    "ring": lambda: _struck(_sweep(0.5, 880.0, 880.0) + 0.6 * _sweep(0.5, 1320.0, 1320.0), 0.14),
    "feat": lambda: _chime(0.05, 1175.0, 1568.0),
    "find": lambda: _chime(0.07, 784.0, 988.0, 1175.0, 1568.0),
    "drone": lambda: np.sign(_sweep(0.55, 170.0, 190.0)) * np.sin(_times(0.55) / 0.55 * np.pi) ** 2,
    "shot": lambda: _struck(np.sign(_sweep(0.25, 1500.0, 200.0)), 0.08),
    "alarm": lambda: _struck(np.tile(np.sign(_sweep(0.14, 600.0, 950.0)), 2), 0.4),
    "aim": lambda: _struck(_sweep(0.9, 300.0, 1500.0) * _times(0.9), 9.0),
    "clang": lambda: _struck(_sweep(0.25, 520.0, 500.0) + _sweep(0.25, 1370.0, 1340.0), 0.05),
    "hurt": lambda: _struck(np.sign(_sweep(0.35, 160.0, 50.0)) + _noise(0.35, 900.0, 2.0), 0.1),
    "won": lambda: np.concatenate([_struck(_sweep(0.2, f, f), 0.2) for f in (523, 659, 784, 1047)]),
    "lost": lambda: _struck(_sweep(1.0, 330.0, 80.0), 0.5),
}


def wav_bytes(samples: Floats) -> bytes:
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples / np.abs(samples).max() * 29_000).astype("<i2").tobytes())
    return stream.getvalue()
