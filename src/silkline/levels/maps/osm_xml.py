"""Rewrites the XML of Overpass and JOSM in the one form that osmium reads."""

import itertools
import re
from xml.etree.ElementTree import Element, XMLParser, tostring

from silkline.errors import BadValueError
from silkline.levels.counting import BLOCK_BYTES
from silkline.levels.maps.features import ELEMENTS, check_finished

# JOSM numbers what is new from -1 down. Those ids go above the first, and ours above the second.
NEW_IDS, MADE_IDS = 10**15, 2 * 10**15

Items = dict[tuple[str, int], Element]


def _parsed(text: str) -> Element:
    text = re.sub(r"^\s*<\?xml[^>]*>", "", text, count=1)
    parser = XMLParser()
    # In pieces, so that Ctrl+C is heard.
    for start in range(0, len(text), BLOCK_BYTES):
        parser.feed(text[start : start + BLOCK_BYTES])
    root: Element = parser.close()
    return root


def _items(root: Element) -> Items:
    """The latest version of each. Overpass may list one twice: with its tags, and bare."""
    found = [each for each in root if each.tag in ELEMENTS]
    items: Items = {}
    for each in sorted(found, key=lambda each: (int(each.get("version") or 0), len(each))):
        key = each.tag, int(each.attrib["id"])
        if key in items and each.get("version") == items[key].get("version"):
            # `out tags` gives no nodes, and `out skel` no tags.
            kinds = {child.tag for child in each}
            each.extend([child for child in items[key] if child.tag not in kinds])
            each.attrib = items[key].attrib | each.attrib
        items[key] = each
    # JOSM keeps what was deleted, and so does a history.
    return {
        key: each
        for key, each in items.items()
        if each.get("action") != "delete" and each.get("visible") != "false"
    }


def _spell_out_geometry(items: Items) -> None:
    """`out geom` puts places in the ways, and ways in the relations. Osmium needs each apart."""
    numbers = itertools.count(MADE_IDS)

    def add(kind: str, attributes: dict[str, str]) -> Element:
        number = next(numbers)
        items[kind, number] = Element(kind, attributes, id=str(number))
        return items[kind, number]

    for (kind, _), item in list(items.items()):
        # A way that is listed twice in one relation must stay one way.
        made: dict[str | None, str] = {}
        for member in item.findall("member[nd]") if kind == "relation" else ():
            ref = member.get("ref")
            if ref is None or ref not in made:
                way = add("way", {})
                way.extend(member.findall("nd"))
                made[ref] = way.attrib["id"]
            member.set("ref", made[ref])
            del member[:]
    for (kind, _), item in list(items.items()):
        for corner in item.findall("nd") if kind == "way" else ():
            if "lat" in corner.attrib:
                place = {"lat": corner.attrib.pop("lat"), "lon": corner.attrib.pop("lon")}
                corner.set("ref", add("node", place).attrib["id"])
            elif "ref" not in corner.attrib:
                # Outside the box that the reply was cropped to.
                corner.set("ref", str(next(numbers)))


def tidied(text: str) -> bytes:
    """Sorted, because osmium needs nodes before ways, and neither Overpass nor JOSM promises it."""
    root = _parsed(text)
    for remark in root.findall("remark"):
        check_finished(remark.text or "")
    for error in root.findall("error"):
        check_finished(f"error: {error.text}")
    if root.find("action") is not None:
        raise BadValueError("it is a list of changes, which is not supported. Export the map.")
    for each in root.iter():
        for key in {"id", "ref"} & each.attrib.keys():
            number = int(each.attrib[key])
            each.set(key, str(number if number >= 0 else NEW_IDS - number))
    items = _items(root)
    _spell_out_geometry(items)
    for item in items.values():
        for extra in item.findall("center"):
            item.remove(extra)
    root[:] = [items[key] for key in sorted(items, key=lambda k: (ELEMENTS.index(k[0]), k[1]))]
    root.set("version", root.get("version", "0.6"))
    return bytes(tostring(root))
