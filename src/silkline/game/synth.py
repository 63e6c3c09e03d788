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


SOUNDS: dict[str, Callable[[], Floats]] = {
    "wind": lambda: _noise(4.0, 330.0, 2.0) * (0.85 + 0.15 * np.sin(_times(4.0) * np.pi)),
    "web": lambda: _struck(_noise(0.22, 4200.0, 1.0) + 0.5 * _sweep(0.22, 2400.0, 350.0), 0.05),
    "miss": lambda: _struck(_noise(0.12, 1500.0, 0.8), 0.03),
    "ring": lambda: _struck(_sweep(0.5, 880.0, 880.0) + 0.6 * _sweep(0.5, 1320.0, 1320.0), 0.14),
    "drone": lambda: np.sign(_sweep(0.55, 170.0, 190.0)) * np.sin(_times(0.55) / 0.55 * np.pi) ** 2,
    "shot": lambda: _struck(np.sign(_sweep(0.25, 1500.0, 200.0)), 0.08),
    "alarm": lambda: _struck(np.tile(np.sign(_sweep(0.14, 600.0, 950.0)), 2), 0.4),
    "aim": lambda: _struck(_sweep(0.9, 300.0, 1500.0) * _times(0.9), 9.0),
    "clang": lambda: _struck(_sweep(0.25, 520.0, 500.0) + _sweep(0.25, 1370.0, 1340.0), 0.05),
    "hurt": lambda: _struck(np.sign(_sweep(0.35, 160.0, 50.0)) + _noise(0.35, 900.0, 2.0), 0.1),
    "won": lambda: np.concatenate([_struck(_sweep(0.2, f, f), 0.2) for f in (523, 659, 784, 1047)]),
    "lost": lambda: _struck(_sweep(1.0, 330.0, 80.0), 0.5),
    "jump": lambda: _struck(_noise(0.3, 800.0, 1.2), 0.09),
    "land": lambda: _struck(_sweep(0.3, 120.0, 40.0) + 0.6 * _noise(0.3, 260.0, 1.5), 0.07),
}


def wav_bytes(samples: Floats) -> bytes:
    stream = io.BytesIO()
    with wave.open(stream, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples / np.abs(samples).max() * 29_000).astype("<i2").tobytes())
    return stream.getvalue()
