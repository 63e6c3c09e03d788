"""Prints the share of the pixels that each effect changes. `test_effects.py` runs it."""

import json

import numpy as np
from scenes import ARCADE

import silkline as sl
from silkline.game.app import Game
from silkline.game.screen import Display, Options
from silkline.game.session import Session


def picture():
    game.base.task_mgr.step()
    return np.array(memoryview(game.base.win.get_screenshot().get_ram_image_as("RGB")), int)


def changed_by(change):
    before = picture()
    change()
    return (np.abs(picture() - before).reshape(-1, 3).max(axis=1) > 8).mean()


def fly(place, velocity, seconds):
    session.hero.teleport(place, velocity)
    for _ in range(round(seconds / 0.05)):
        game.frame(0.05)


def switched_off(name):
    return changed_by(lambda: (setattr(settings, name, False), game.apply_settings()))


def sifting():
    share = changed_by(lambda: game.stage._sifter.switch(False))
    game.stage._sifter.switch(True)
    return share


if __name__ == "__main__":
    display = Display(options := Options((320, 180), True, "low"))
    settings, world = display.stored.value, sl.World.city(7)
    settings.living_city = False
    game = Game(session := Session(world, ARCADE), options, display)
    ahead = world.spawn_facing
    street = sl.Vec3(*(world.spawn + ahead * 60)[:2], 0.0)
    fly(street + (0, 0, 30), ahead * 45, 0.5)
    shares = {name: switched_off(name) for name in ("streaks", "wind_trails")}
    shares["sifting"] = [sifting()]
    fly(street + (0, 0, 3), (0, 0, -25), 0.25)
    shares["dust"] = switched_off("dust")
    fly(world.spawn + (0, 0, 130), (0, 0, 0), 0.05)
    shares["sifting"].append(sifting())
    shares["skyline"] = changed_by(lambda: game.base.camLens.set_far(500.0))
    print(json.dumps(shares))
