"""Courses, generated for any level, with medals that scripted riders set."""

from silkline.game.courses.catalogue import KINDS, Catalogue, Entry, check_course
from silkline.game.courses.course import NoCourseError
from silkline.game.courses.race import CourseRace, CourseTour

__all__ = [
    "KINDS",
    "Catalogue",
    "CourseRace",
    "CourseTour",
    "Entry",
    "NoCourseError",
    "check_course",
]
