"""The pygame examples, in a real window, played by real keys and a real mouse."""

import subprocess
import sys

import pytest
from display import Player, virtual_screen
from scenes import ROOT

# Runs an example, counts its frames, and at each checks the next goal against its names.
WATCHER = """
import pathlib, runpy, sys, pygame
example, path, *goals = sys.argv[1:]
flip, frames = pygame.display.flip, open(path, "ab", buffering=0)
def watch():
    flip()
    frames.write(b".")
    names = sys._getframe(1).f_globals
    state = names["hero"].state
    assert pygame.display.get_driver() == "x11"
    assert state.time < 30, (goals[0], state)
    if goals and eval(goals[0], dict(names)):
        print("reached", goals.pop(0), file=sys.stderr, flush=True)
        goals or pygame.event.post(pygame.event.Event(pygame.QUIT))
pygame.display.flip = watch
sys.path.insert(0, str(pathlib.Path(example).parent))
runpy.run_path(example)
"""
# Each step is what must come true, and what the player then does.
SIDE_ON = [
    (
        "hero.state.time > 0.3 and hero.footing is islands[0] and hero.rect.midbottom == START"
        " and screen.get_at(view.to_screen(hero.rect).center).g > 180",
        ["mousemove 420 88", 0, "mousedown 1"],
    ),
    ("hero.ropes and hero.ropes[0][0].distance_to(LANTERNS[0]) < 1e-6", ["mouseup 1", "key r"]),
    ("hero.rect.midbottom == START and not hero.ropes", ["keydown Right", "keydown x"]),
    ("hero.mode == 'swing' and hero.position.x > 1000 and view.rect.contains(hero.rect)", []),
]
BOXES = [
    (
        "state.time > 0.3 and state.mode == 'ground'"
        " and math.dist(state.position, (4, 0, 0.91)) < 0.01",
        ["keydown w", "mousedown 1"],
    ),
    ("state.mode == 'swing' and state.position.y > 50 and state.position.z > 5", []),
]


@pytest.fixture(scope="module")
def screen():
    with virtual_screen() as env:
        yield {name: env[name] for name in env if name != "SDL_VIDEODRIVER"}


@pytest.mark.parametrize(("name", "steps"), [("side_on", SIDE_ON), ("boxes", BOXES)])
def test_the_hero_stands_on_the_ground_and_then_swings_away(screen, tmp_path, name, steps):
    example, path = ROOT / "examples" / f"pygame_{name}.py", tmp_path / "frames"
    line = [sys.executable, "-B", "-c", WATCHER, example, path, *(goal for goal, _ in steps)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    env = screen | {"SDL_VIDEO_WINDOW_POS": "0,0"}
    with path.open("wb") as frames, subprocess.Popen(line, env=env, **pipes) as game:
        player = Player(game, env, frames.fileno())
        try:
            player.do("mousemove 320 180")
            for goal, actions in steps:
                assert game.stderr.readline() == f"reached {goal}\n", game.communicate()[1]
                player.do(*actions)
            player.result()
        finally:
            game.kill()
            player.do("keyup Right keyup x keyup w mouseup 1")
