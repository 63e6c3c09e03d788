"""A place on the globe, as people type it or paste it from a map."""

import re
import unicodedata
from urllib.parse import unquote_plus

from silkline.errors import BadValueError

_DECIMAL = r"([-+]?\d+(?:\.\d+)?)"
_PAIR = rf"{_DECIMAL}\s*[,~]\s*{_DECIMAL}"
# A link's marker comes before the middle of its view.
_LINKS = (
    rf"[?&]mlat={_DECIMAL}.*?&mlon={_DECIMAL}",
    rf".*!3d{_DECIMAL}!4d{_DECIMAL}",
    rf"[?&](?:q|query|coordinate|destination|daddr)=(?:loc:)?\s*{_PAIR}",
    rf"/(?:place|search)/{_PAIR}",
    rf"[#&?]map=[\d.]+/{_DECIMAL}/{_DECIMAL}",
    rf"/@{_PAIR}",
    rf"[?&](?:ll|cp|center|viewpoint)={_PAIR}",
    rf"[?&#]lat={_DECIMAL}.*?&(?:lon|lng)={_DECIMAL}",
    rf"#[\d.]+/{_DECIMAL}/{_DECIMAL}",
    rf"^geo:{_PAIR}",
)
_LONGITUDE_FIRST = r"(^|[/.])yandex\."

_NUMBER = r"\d+(?:\.\d*)?|\.\d+"
_ANGLE = rf"([-+]?)({_NUMBER})(?:\s*°(?:\s*({_NUMBER})\s*'(?:\s*({_NUMBER})\s*(?:\"|''))?)?)?"
_TYPED = (
    rf"{_ANGLE}\s*(?P<first>[NSEW])?(?:\s*[,;/]\s*|\s+|(?<=[NSEW])){_ANGLE}\s*(?P<second>[NSEW])?",
    rf"(?P<first>[NSEW])\s*{_ANGLE}[\s,;/]*(?P<second>[NSEW])\s*{_ANGLE}",
)
_LOOK_ALIKES = str.maketrans(
    "\u2212\u2013\u2014\u2032\u2019\u2033\u201d\u00ba\u02da", "---''\"\"°°", "\u200e\u200f\ufeff"
)


def _from_link(link: str) -> tuple[float, float]:
    text = unquote_plus(link)
    for pattern in _LINKS:
        if found := re.search(pattern, text):
            one, other = float(found[1]), float(found[2])
            return (other, one) if re.search(_LONGITUDE_FIRST, text) else (one, other)
    raise BadValueError(
        f"The link {link[:80]} has no coordinates in it. Open it, and copy the place's latitude "
        "and longitude, or the full address from the browser."
    )


def _angle(sign: str, degrees: str, minutes: str, seconds: str, side: str) -> float:
    parts = [float(each or 0) for each in (degrees, minutes, seconds)]
    if max(parts[1:]) > 60.0 or (sign == "-" and side in ("N", "E")):
        raise ValueError
    size = parts[0] + parts[1] / 60.0 + parts[2] / 3600.0
    return -size if sign == "-" or side in ("S", "W") else size


def _from_numbers(text: str) -> tuple[float, float]:
    # Two commas between digits, with something else between the numbers, are decimal marks.
    if "." not in text and len(re.findall(r"\d,\d", text)) == 2:
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    found = re.fullmatch(_TYPED[0], text) or re.fullmatch(_TYPED[1], text)
    if not found:
        raise ValueError
    first, second = found["first"] or "", found["second"] or ""
    numbers = [
        each or ""
        for index, each in enumerate(found.groups(), 1)
        if index not in found.re.groupindex.values()
    ]
    one = _angle(numbers[0], numbers[1], numbers[2], numbers[3], first)
    other = _angle(numbers[4], numbers[5], numbers[6], numbers[7], second)
    if first in ("E", "W") and second in ("N", "S"):
        return other, one
    if first in ("E", "W") or second in ("N", "S"):
        raise ValueError
    return one, other


def parse_place(given: str) -> tuple[float, float]:
    """The latitude and the longitude."""
    text = unicodedata.normalize("NFKC", given.translate(_LOOK_ALIKES)).strip("()[]<> \t\r\n,")
    try:
        is_link = re.match(r"(?i)['\"]?(https?:|geo:|[a-z][\w-]*(\.[\w-]+)*\.[a-z]{2,}/)", text)
        lat, lon = _from_link(text) if is_link else _from_numbers(text.upper())
    except BadValueError:
        raise
    except ValueError:
        raise BadValueError(
            f"{given[:80]!r} is not a place. Give LAT,LON, such as 40.7411,-73.9897, or a map's "
            "link in quotes."
        ) from None
    if abs(lat) > 90.0 or abs(lon) > 180.0:
        raise BadValueError(
            f"{lat:g},{lon:g} is not on the globe. Give the latitude first, from -90 to 90, and "
            "then the longitude, from -180 to 180."
        )
    return lat, lon
