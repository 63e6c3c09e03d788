"""The pictures of pygame_side_on.py, all drawn in code. Nothing here affects the play."""

import math
import random
from itertools import pairwise

import pygame
from pygame import Color, Surface, Vector2, draw

SKY = [Color(each) for each in ("#232356", "#5a3f82", "#c2628a", "#ffa877", "#ffe0a3")]
ROCK, SHADE, GRASS, LEAF = map(Color, ("#4a3560", "#221a3a", "#7ad9a0", "#2f8f7f"))
GLOW, CREAM, WOOD, SCARF = map(Color, ("#ffb347", "#fff3d6", "#6b3f45", "#ff4f5e"))
SUIT, FAR_SUIT, INK = map(Color, ("#35e0d0", "#1b8f9c", "#171230"))
# Shapes are drawn this many times too large and then shrunk, which smooths their edges.
FINE = 2
# In degrees forward from straight down: the spine's lean, then the halves of each leg and arm.
POSES = {
    "stand": (0, 8, 0, -6, -10, 8, 25, -8, 5),
    "rise": (10, 75, -15, 5, -55, 140, 165, -45, -10),
    "fall": (-5, 35, 5, -10, -45, 115, 150, -100, -135),
    "trail": (-8, -15, -60, -30, -85, 0, 0, -55, -25),
    "kick": (-12, 75, 60, 55, 15, 0, 0, -70, -40),
    "tuck": (35, 115, -25, 100, -35, 55, 110, 40, 100),
    "dive": (0, -3, -8, 3, -20, -15, -15, -25, -25),
    "glide": (0, -5, -15, -12, -35, 165, 175, -50, -50),
}


def blend(colours, share):
    place = min(max(share, 0), 0.999) * (len(colours) - 1)
    return colours[int(place)].lerp(colours[int(place) + 1], place % 1)


def limb(surface, colour, points, width):
    for start, end in pairwise(points):
        side = Vector2(0, width / 2).rotate((end - start).as_polar()[1])
        draw.polygon(surface, colour, [start + side, end + side, end - side, start - side])
    for point in points:
        draw.circle(surface, colour, point, width / 2)


def shrunk(surface, times=FINE):
    return pygame.transform.smoothscale(surface, [side // times for side in surface.get_size()])


def clear(size, colour):
    """Its unseen pixels have a colour too, which shrinking blends into the edges."""
    surface = Surface(size, pygame.SRCALPHA)
    surface.fill((*colour[:3], 0))
    return surface


def glow(radius, strength):
    image = Surface((2 * radius, 2 * radius))
    for ring in range(radius, 0, -1):
        colour = Color(0, 0, 0).lerp(GLOW, strength * (1 - ring / radius) ** 2)
        draw.circle(image, colour, (radius, radius), ring)
    return image


def ridge(colour, height, waves, dice, is_cloud=False):
    """A strip of hills or clouds that joins itself, end to end."""
    image, phases = clear((1200 * FINE, height * FINE), colour), [dice.random() * 7 for _ in waves]
    skyline = []
    for x in range(-60, 1261, 60 if is_cloud else 10):
        turns = [math.sin(x / 1200 * math.pi * n + at) for n, at in zip(waves, phases, strict=True)]
        drop = sum(abs(turn) * 2 / n for turn, n in zip(turns, waves, strict=True))
        skyline.append(Vector2(x, 44 + 22 * abs(turns[0]) if is_cloud else 170 * drop) * FINE)
        if is_cloud:
            draw.circle(image, colour, skyline[-1], (33 + 11 * abs(turns[1])) * FINE)
    draw.polygon(image, colour, [*skyline, (1300 * FINE, 9999), (-200, 9999)])
    return shrunk(image)


def island(piece, dice):
    frame = piece.rect.inflate(40, 180)
    image = clear((frame.w * FINE, frame.h * FINE), SHADE)
    outline = [(point - frame.topleft) * FINE for point in piece.points]
    draw.polygon(image, "white", outline)
    facets = Surface(image.get_size())
    facets.fill(ROCK)
    for _ in range(frame.w * frame.h // 900):
        middle = Vector2(dice.uniform(0, frame.w), dice.uniform(0, frame.h)) * FINE
        corners = [middle + Vector2(dice.uniform(50, 150), 0).rotate(a) for a in (10, 95, 170, 280)]
        depth = middle.y / image.get_height() + dice.uniform(-0.12, 0.12)
        draw.polygon(facets, blend([ROCK.lerp(SKY[2], 0.3), ROCK, SHADE], depth), corners)
    image.blit(facets, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
    for start, end in pairwise([*outline, outline[0]]):
        way, length = (end - start).normalize(), start.distance_to(end)
        spots = [start + way * dice.uniform(0, length) for _ in range(int(length / 24))]
        if way.x > 0.6:
            for spot in spots:
                draw.circle(image, LEAF, spot + (0, 16), dice.uniform(8, 16))
                draw.line(image, GRASS, spot, spot + (dice.uniform(-5, 5), -dice.uniform(4, 13)), 3)
            limb(image, GRASS, [start + (0, 5), end + (0, 5)], 11)
        for spot in spots[::4] if way.x < -0.6 else ():
            for step in range(dice.randrange(2, 12)):
                draw.circle(image, LEAF, spot + (3 * (-1) ** step, 9 * step), 5 - step / 5)
    return shrunk(image), frame


def lantern():
    image = clear((96, 128), GLOW)
    draw.ellipse(image, "#f2683c", (4, 12, 88, 104))
    draw.ellipse(image, GLOW, (18, 12, 60, 104))
    draw.ellipse(image, CREAM, (36, 18, 24, 92))
    for y in (6, 108):
        draw.rect(image, WOOD, (28, y, 40, 14), border_radius=5)
    return shrunk(image, 4)


def airship():
    image = clear((800, 260), SHADE)
    draw.polygon(image, SCARF, [(200, 130), (24, 34), (56, 130), (24, 226)])
    for colour, half in ((CREAM.lerp(SKY[2], 0.3), 104), (SCARF, 78), (CREAM, 52), (SCARF, 16)):
        draw.ellipse(image, colour, (60, 130 - half, 680, 2 * half))
    return shrunk(image)


class Figure:
    """The hero: a jointed body that eases from pose to pose, and a scarf."""

    def __init__(self):
        self.joints, self.scarf = list(POSES["stand"]), []
        self.stride = self.flip = self.crouch = self.tip = 0.0

    def pose(self, hero, seconds):
        ahead, speed = hero.velocity.x * hero.facing, hero.own_speed
        if self.crouch > 0 or hero.mode == "perch" or self.flip > 60:
            return POSES["tuck"]
        if hero.mode in ("ground", "wall") and speed > 25:
            self.stride += seconds * min(speed, 300) / 14
            step, lift = math.sin(self.stride), math.cos(self.stride)
            near, far = 18 + 50 * step, 18 - 50 * step
            legs = near, near - 55 - 45 * lift, far, far - 55 + 45 * lift
            return 16, *legs, -55 * step, 80 - 55 * step, 55 * step, 80 + 55 * step
        if hero.mode == "ground":
            return POSES["stand"]
        if hero.ropes:
            is_past = (hero.position.x - hero.ropes[0][-2].x) * hero.facing > -30
            return POSES["stand" if speed < 90 else "kick" if is_past and ahead > 0 else "trail"]
        return POSES.get(hero.mode) or POSES["rise" if hero.velocity.y < 0 else "fall"]

    def move(self, hero, seconds):
        share = 1 - math.exp(-seconds * (30 if hero.mode in ("ground", "wall") else 12))
        pairs = zip(self.joints, self.pose(hero, seconds), strict=True)
        self.joints = [now + (goal - now) * share for now, goal in pairs]
        self.flip = max(self.flip - seconds * (620 if hero.mode == "air" else 2000), 0)
        self.tip += ((160 if hero.mode == "dive" else 0) - self.tip) * share
        self.crouch -= seconds

    def paint(self, screen, view, hero):
        spine, *angles = self.joints
        lean = (self.flip - self.tip) * hero.facing + hero.angle

        def bone(degrees, length):
            return Vector2(0, length).rotate(-degrees * hero.facing - lean)

        def bent(root, upper, lower, length):
            return [
                root,
                root + bone(upper, length),
                root + bone(upper, length) + bone(lower, length),
            ]

        hips = Vector2(hero.position) + bone(0, 1)
        legs = [bent(hips, *angles[at : at + 2], 9.6) for at in (0, 2)]
        sink = Vector2()
        if hero.mode in ("ground", "perch"):
            sink.y = hero.rect.bottom - 2 - max(leg[2].y for leg in legs)
        elif hero.mode == "wall":
            reach = max((leg[2].x - hero.position.x) * hero.facing for leg in legs)
            sink.x = min(hero.rect.w / 2 - 2 - reach, 0) * hero.facing
        hips, legs = hips + sink, [[point + sink for point in leg] for leg in legs]
        neck, head = hips - bone(-spine, 12), hips - bone(-spine, 18.5)
        arms = [bent(neck, *angles[at : at + 2], 7.5) for at in (4, 6)]
        for arm, rope in zip(arms, hero.ropes, strict=False):
            arm[1:] = [neck.move_towards(rope[-2], length) for length in (9, 18)]
            web = view.to_screen([*rope[:-1], arm[2]])
            draw.lines(screen, CREAM, False, web, 2)
            draw.circle(screen, CREAM, web[0], 3)

        self.scarf = [neck, *(self.scarf[1:] or [neck] * 7)]
        for at in range(1, len(self.scarf)):
            wind = Vector2(-0.7 * hero.facing, 0.5 + 0.9 * math.sin(hero.state.time * 11 - at))
            self.scarf[at] = self.scarf[at - 1].move_towards(self.scarf[at] + wind, 4.2)

        flutter = min(hero.own_speed / 900, 0.45)
        scarf = [
            point + (0, at * flutter * math.sin(hero.state.time * 24 - 1.1 * at))
            for at, point in enumerate(self.scarf)
        ]

        image = clear((360, 360), INK)
        parts = [
            (SCARF, scarf, 3.4),
            (FAR_SUIT, arms[1], 3.8),
            (FAR_SUIT, legs[1], 4.6),
            (SUIT, [hips, neck], 8),
            (SUIT, legs[0], 4.8),
            (SUIT.lerp(CREAM, 0.35), arms[0], 3.8),
            (CREAM, [head], 11.5),
            (SCARF, [neck - bone(90, 3) - bone(0, 1), neck + bone(90, 3) - bone(0, 1)], 4),
            (INK, [head + bone(100, 1.5), head + bone(95, 4.6)], 3.2),
        ]
        for is_outline in (True, False):
            for colour, points, width in parts:
                fine = [(point - hero.position) * 3 + (180, 180) for point in points]
                limb(image, INK if is_outline else colour, fine, 3 * (width + 2 * is_outline))
        screen.blit(shrunk(image, 3), view.to_screen(hero.position) - (60, 60))


class Art:
    def __init__(self, screen, view, islands):
        self.screen, self.view, self.dice, self.time = screen, view, random.Random(4), 0.0
        self.figure, self.motes, self.font = Figure(), [], pygame.font.Font(None, 24)
        self.islands = [island(piece, self.dice) for piece in islands]
        self.lantern, self.airship = lantern(), airship()
        self.glows = {radius: glow(radius, 0.7) for radius in (20, 60, 220)}
        self.sky, (width, height) = screen.copy(), screen.get_size()
        for y in range(height):
            self.sky.fill(blend(SKY, y / (0.85 * height)), (0, y, width, 1))
        for _ in range(70):
            star = self.dice.randrange(width), int(self.dice.random() ** 2 * height * 0.4)
            draw.circle(self.sky, self.sky.get_at(star).lerp(CREAM, self.dice.random()), star, 1)
        self.sky.blit(glow(260, 0.5), (440, -10), special_flags=pygame.BLEND_RGB_ADD)
        sun = clear((240, 240), CREAM)
        draw.circle(sun, CREAM, (120, 120), 116)
        self.sky.blit(shrunk(sun), (640, 190))
        # Each has its share of the scrolling, and its height on the screen.
        self.layers = [
            (ridge(SKY[2].lerp(SKY[3], 0.55), 330, (3, 7, 17), self.dice), 0.08, 215),
            (ridge(SKY[2].lerp(SKY[1], 0.25), 300, (4, 9, 23), self.dice), 0.18, 290),
            (ridge(SKY[3].lerp(SKY[2], 0.35), 150, (3, 11), self.dice, True), 0.35, 440),
        ]
        self.clouds = ridge(CREAM.lerp(SKY[3], 0.4), 110, (5, 13), self.dice, True)

    def strip(self, image, share, y, drift=0):
        x = -(self.view.rect.x * share + drift) % 1200
        for left in (x - 1200, x):
            self.screen.blit(image, (left, y + (100 - self.view.rect.y) * share))

    def put(self, image, point, flags=0):
        place = image.get_rect(center=self.view.to_screen(point))
        self.screen.blit(image, place, special_flags=flags)

    def shine(self, point, radius):
        self.put(self.glows[radius], point, pygame.BLEND_RGB_ADD)

    def shape(self, colour, origin, *corners):
        points = [Vector2(origin) + corner for corner in corners]
        draw.polygon(self.screen, colour, self.view.to_screen(points))

    def backdrop(self, seconds):
        self.seconds, self.time = seconds, self.time + seconds
        self.screen.blit(self.sky, (0, 0))
        for layer in self.layers:
            self.strip(*layer)
        for image, frame in self.islands:
            self.screen.blit(image, self.view.to_screen(frame))

    def things(self, lanterns, sparks, airship, raft):
        for each in lanterns:
            self.shine(each.position, 60)
            self.put(self.lantern, each.position - (0, 14))
        for place in (each.position for each in sparks):
            size = 7 + 1.5 * math.sin(self.time * 5 + place.x)
            self.shine(place, 20)
            rays = [Vector2(0, size / (1 + 1.4 * (n % 2))).rotate(45 * n) for n in range(8)]
            self.shape(SKY[1], place, *(ray * 1.5 for ray in rays))
            self.shape(CREAM, place, *rays)
        self.put(self.airship, airship.position)
        for x in (-45, 45):
            flame = 22 + 5 * math.sin(self.time * 30 + x)
            self.shape(CREAM, raft.position, (x - 7, 8), (x + 7, 8), (x, flame))
        draw.rect(self.screen, WOOD, self.view.to_screen(raft.rect), border_radius=5)
        self.shape(GLOW, raft.position, (-73, -8), (72, -8), (72, -6), (-73, -6))

    def flags(self, places, reached):
        for place in places:
            wave = 3 * math.sin(self.time * 5)
            self.shape(CREAM, place, (-1, 0), (1, 0), (1, -70), (-1, -70))
            colour = SUIT if place[0] <= reached[0] else SCARF
            self.shape(colour, place, (2, -70), (36, -59 + wave), (2, -48))

    def beacon(self, place, is_lit):
        for band in range(5):
            low, high, y = 36 - 3.5 * band, 32.5 - 3.5 * band, -34 * band
            colour = SCARF if band % 2 else CREAM
            self.shape(colour, place, (-low, y), (low, y), (high, y - 34), (-high, y - 34))
        lamp = Vector2(place) - (0, 186)
        self.shape(GLOW if is_lit else SHADE, lamp, (-14, 16), (14, 16), (14, -14), (-14, -14))
        self.shape(WOOD, lamp, (-24, -14), (24, -14), (0, -40))
        if is_lit:
            self.shine(lamp, 220)

    def hear(self, event):
        if event.kind == "land":
            self.figure.crouch = 0.12 * (event.speed > 300)
            self.burst(event.point, 8, GRASS)
        elif event.kind == "attach":
            self.burst(event.point, 5)
        elif event.kind == "vault" or (event.kind == "release" and event.speed > 400):
            self.figure.flip = self.figure.flip or 360 * (self.dice.random() < 0.6)

    def burst(self, point, count=12, colour=CREAM):
        for _ in range(count):
            way = Vector2(self.dice.uniform(3, 12) * (8 + count / 3), 0)
            self.motes.append([Vector2(point), way.rotate(self.dice.uniform(0, 360)), 0.5, colour])

    def hero(self, hero, target):
        if target:
            radius = 9 + 2 * math.sin(self.time * 8)
            draw.circle(self.screen, CREAM, self.view.to_screen(target), radius, 1)
        self.figure.move(hero, self.seconds)
        self.figure.paint(self.screen, self.view, hero)

    def foreground(self):
        for mote in self.motes:
            place, velocity, life, colour = mote
            place += velocity * self.seconds
            mote[2] -= self.seconds
            draw.circle(self.screen, colour, self.view.to_screen(place), 1 + 4 * life)
        self.motes = [mote for mote in self.motes if mote[2] > 0]
        self.strip(self.clouds, 1, 478, drift=14 * self.time)

    def words(self, score, hint):
        for text, y in ((score, 16), (hint, self.screen.get_height() - 34)):
            if text:
                image = self.font.render(text, True, CREAM)
                place = image.get_rect(topleft=(20, y))
                draw.rect(self.screen, INK, place.inflate(20, 12), border_radius=14)
                self.screen.blit(image, place)
