"""Hold Right and X to swing, or aim with the mouse. Space jumps, Up reels in, R starts again."""

import math

import pygame
from pygame import Rect
from pygame_side_on_art import Art

from silkline.engines.pygame import Controls, Level, SwingSprite, View

SIZE, START, CLOUDS = (960, 540), (170, 440), 720
# fmt: off
ISLANDS = [
    [(-60, 440), (400, 440), (440, 470), (370, 540), (330, 640), (240, 760), (-60, 760)],
    [(1760, 480), (1900, 440), (2330, 440), (2330, 210), (2470, 190), (2560, 230), (2540, 420),
     (2470, 600), (2400, 760), (1950, 760), (1880, 580)],
    [(2760, -30), (2860, -110), (3300, -130), (3700, -100), (4040, -120), (4130, -40), (4020, 70),
     (3900, 40), (3790, 130), (3660, 60), (3500, 30), (3380, 120), (3290, 70), (3120, 50),
     (3020, 110), (2900, 40)],
    [(4000, 500), (4060, 470), (4330, 470), (4380, 510), (4290, 620), (4240, 760), (4100, 760)],
    [(5620, 490), (5720, 450), (6560, 450), (6560, 760), (5820, 760), (5740, 590)],
]
LANTERNS = [(420, 150), (760, 140), (1100, 160), (1440, 130), (1780, 140), (4330, 130), (5480, 120)]
ARCS = [(790, 385), (1110, 415), (1770, 385), (3140, 290), (3700, 340), (4880, 385)]
# fmt: on
SPARKS = [(x + 46 * n, y - 7 * n * n) for x, y in ARCS for n in range(-2, 3)]
FLAGS, BEACON = [(2080, 440), (4200, 470)], (6200, 450)

level = Level(pixels_per_metre=24)
islands = [level.add(points) for points in ISLANDS]
level.add(Rect(-80, -900, 80, 1400), takes_web=False, wall_run=False)
level.add(Rect(6500, -900, 80, 1400), takes_web=False, wall_run=False)
lanterns = [level.add_grapple_point(point) for point in LANTERNS]
airship = level.add_platform(
    [
        (4900 + 170 * math.cos(n * math.tau / 20), 70 + 52 * math.sin(n * math.tau / 20))
        for n in range(20)
    ]
)
raft = level.add_platform(Rect(4500, 520, 150, 16))
flags = [level.add_zone(Rect(x, -900, 20, 900 + y), owner=(x, y)) for x, y in FLAGS]
beacon = level.add_zone(Rect(BEACON[0] - 60, -900, 120, 1350))

pygame.display.init()
pygame.font.init()
pygame.display.set_caption("Lantern Isles")
screen, clock = pygame.display.set_mode(SIZE), pygame.time.Clock()
hero, controls = SwingSprite(level, START), Controls()
view = View(SIZE, bounds=Rect(0, -300, 6500, 940))
art, sparks, checkpoint, timer, is_won = Art(screen, view, islands), [], START, 0.0, False


def start_again():
    global checkpoint, timer, is_won
    checkpoint, timer, is_won = START, 0.0, False
    hero.teleport(START)
    for spark in sparks:
        level.remove(spark)
    sparks[:] = [level.add_zone(Rect(x - 20, y - 20, 40, 40)) for x, y in SPARKS]


start_again()
while True:
    events = pygame.event.get()
    pressed = {event.key for event in events if event.type == pygame.KEYDOWN}
    if pygame.K_ESCAPE in pressed or any(event.type == pygame.QUIT for event in events):
        break
    if pygame.K_r in pressed:
        start_again()

    seconds, now = min(clock.tick(60) / 1000, 0.1), hero.state.time
    airship.move_to((4900 + 110 * math.sin(now / 2), 70 + 12 * math.sin(now)))
    raft.move_to((5000 - 425 * math.cos(now / 3), 528))
    hero.update(seconds, **controls.read(events, view))
    timer += 0 if is_won or hero.rect.midbottom == START else seconds

    for event in hero.events:
        art.hear(event)
        if event.kind == "enter" and event.piece in sparks:
            art.burst(event.piece.position)
            sparks.remove(event.piece)
            level.remove(event.piece)
        elif event.kind == "enter" and event.piece in flags:
            checkpoint = event.piece.owner
        elif event.kind == "enter" and event.piece is beacon and not is_won:
            is_won = True
            art.burst((BEACON[0], BEACON[1] - 190), count=80)
    if hero.rect.top > CLOUDS:
        hero.teleport(checkpoint)

    view.follow(hero, seconds)
    art.backdrop(seconds)
    art.things(lanterns, sparks, airship, raft)
    art.flags(FLAGS, checkpoint)
    art.beacon(BEACON, is_won)
    art.hero(hero, None if hero.ropes else hero.preview_anchor())
    art.foreground()
    hint = "The beacon is lit! R starts again." if is_won else __doc__ if timer < 4 else ""
    art.words(f"Sparks {len(SPARKS) - len(sparks)}/{len(SPARKS)}     {timer:.1f} s", hint)
    pygame.display.flip()
