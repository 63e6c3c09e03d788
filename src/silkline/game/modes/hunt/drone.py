"""One drone's mind: it patrols, raises the alarm, flanks and shoots, and flees."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import Literal

from silkline._core.maths.vector import UP, ZERO, capped, flatten, norm, unit
from silkline.game.modes.hunt.airways import Airways
from silkline.game.modes.hunt.airways import is_visible as is_visible
from silkline.game.modes.hunt.flight import RADIUS, THINK_INTERVAL, Flyer
from silkline.spatial import bearing
from silkline.spatial.values import Vec3

Mood = Literal["patrol", "alert", "flank", "flee"]

ARMOUR = 4
FIELD_OF_VIEW, SIGHT = 120.0, 85.0
# In m/s. Each is slower than a swing, and all but a patrol are faster than a run.
PATROL_SPEED, CHASE_SPEED, FLEE_SPEED = 8.0, 17.0, 18.0
# In seconds: from the alarm to the attack, how long it hunts a hero that no drone sees, and how
# long it flees before it is mended.
ALARM_SECONDS, MEMORY, FLEE_SECONDS = 0.6, 8.0, 7.0
# A patrol turns toward the hero after this many seconds, or at this many metres.
PATIENCE, LEASH = 20.0, 150.0
# A shot is aimed for this many seconds, in plain view, from no further than this many metres.
AIMING_SECONDS, SHOT_RANGE = 0.9, 70.0
# It has reached a waypoint within this many metres, or gives it up after this many seconds.
ARRIVED, LONGEST_LEG = 9.0, 7.0
PLACES_REMEMBERED, CLIMB_SECONDS = 8, 1.0


class Drone(Flyer):
    def __init__(self, patrol: Sequence[Vec3], patience: float = PATIENCE) -> None:
        """It starts at the first point and flies through the rest. Then it finds its own way."""
        super().__init__(patrol[0], unit(patrol[1] - patrol[0]))
        self._route = list(patrol[1:])
        self._leg_left, self._patience = float("inf"), patience
        self._been: deque[Vec3] = deque(maxlen=PLACES_REMEMBERED)
        self.mood: Mood = "patrol"
        self.armour = ARMOUR
        self.sees_hero = self.is_ridden = self.has_fled = False
        # Where the squad wants it, to surround the hero.
        self.post: Vec3 | None = None
        # In seconds. `aimed_for` is None unless it is taking aim.
        self.age = self.mood_for = self.alert_for = self.reload_in = self.unseen_for = 0.0
        self.aimed_for: float | None = None

    def faces(self, point: Vec3) -> bool:
        view = bearing(self.position, self.forward, point, ignore_height=False)
        return bool(view.in_view(FIELD_OF_VIEW))

    def can_dodge(self, origin: Vec3) -> bool:
        """One that is taking aim holds still, and one that flees looks back."""
        is_free = self.fall is None and self.aimed_for is None and not self.is_ridden
        return is_free and (self.mood == "flee" or self.faces(origin))

    def alarm(self) -> None:
        """It has learnt where the hero is."""
        self.alert_for = MEMORY
        if self.mood == "patrol" and not self.is_ridden:
            self._become("alert")

    def flee(self) -> None:
        """Only once, so that a chase cannot go on for ever."""
        if not (self.has_fled or self.is_ridden):
            self.has_fled = True
            self._become("flee")

    def carry(self) -> None:
        """It labours on straight ahead, and does not circle its own passenger."""
        self.is_ridden, self.alert_for = True, 0.0
        if self.mood != "patrol":
            self._become("patrol")

    def _become(self, mood: Mood) -> None:
        self.mood, self.mood_for, self._route = mood, 0.0, []
        self.aimed_for = self.post = None

    def think(self, airways: Airways, hero: Vec3) -> None:
        self.age += THINK_INTERVAL
        self.mood_for += THINK_INTERVAL
        self.reload_in -= THINK_INTERVAL
        self.alert_for = max(self.alert_for - THINK_INTERVAL, 0.0)
        self._look(airways, hero)
        if self.mood == "alert" and self.mood_for >= ALARM_SECONDS:
            self._become("flank")
        elif self.mood == "flank" and not self.alert_for:
            self._become("patrol")
        elif self.mood == "flee" and self.mood_for >= FLEE_SECONDS:
            self.armour, self._patience = ARMOUR, 0.0
            self._become("patrol")
        self.steer(airways.world, *self._intent(airways, hero))

    def _look(self, airways: Airways, hero: Vec3) -> None:
        is_near = norm(hero - self.position) < SIGHT
        is_open = is_near and is_visible(airways.world, self.position, hero)
        self.unseen_for = 0.0 if is_open else self.unseen_for + THINK_INTERVAL
        self.sees_hero = is_open and not self.is_ridden and self.faces(hero)
        if self.sees_hero:
            self.alarm()

    def _intent(self, airways: Airways, hero: Vec3) -> tuple[Vec3, Vec3]:
        """The velocity that it wants, and the way that it wants to face."""
        to_hero = hero - self.position
        if self.mood == "alert" or self.aimed_for is not None:
            return ZERO, to_hero
        if self.mood == "flank":
            post = self.post or hero + UP * airways.cruise
            if is_visible(airways.world, self.position, post, RADIUS):
                self._route = []
                return capped(post - self.position, CHASE_SPEED), to_hero
            return self._way_to(airways, post) * CHASE_SPEED, to_hero
        if self.mood == "flee":
            away = unit(flatten(-to_hero)) + flatten(self.forward) * 0.5
            way = self._way(lambda: airways.hop(self.position, away))
            return way * FLEE_SPEED, way
        if self.is_ridden or (self.mood_for < self._patience and norm(to_hero) < LEASH):
            way = self._way(lambda: airways.hop(self.position, self.forward))
            return way * PATROL_SPEED, way
        way = self._way_to(airways, hero)
        return way * CHASE_SPEED, to_hero if norm(to_hero) < SIGHT else way

    def _way_to(self, airways: Airways, goal: Vec3) -> Vec3:
        return self._way(lambda: airways.shortcut(self.position, goal, self._been))

    def _way(self, choose: Callable[[], Vec3 | None]) -> Vec3:
        """Toward its next waypoint. With none to choose, it climbs."""
        self._leg_left -= THINK_INTERVAL
        if self._route and (norm(self._route[0] - self.position) < ARRIVED or self._leg_left < 0.0):
            del self._route[0]
        if not self._route:
            place = choose()
            self._been.append(self.position)
            self._route = [place or self.position + (UP * 2.0 + self.forward) * FLEE_SPEED]
            self._leg_left = LONGEST_LEG if place else CLIMB_SECONDS
        return unit(self._route[0] - self.position)
