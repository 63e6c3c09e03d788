"""One request to an Overpass server. Nothing else in Silkline fetches anything."""

import gzip
import http.client
import io
import re
import time
import urllib.error
import urllib.request
import zlib
from collections.abc import Callable
from html import unescape
from typing import Any
from urllib.parse import urlencode, urlsplit

from silkline._version import __version__
from silkline.errors import BadValueError, SilklineError
from silkline.levels.level import MOST_BYTES
from silkline.levels.maps.features import Features
from silkline.levels.maps.json_maps import read_json
from silkline.levels.maps.osm import read_xml

USER_AGENT = f"Silkline/{__version__} (web-swinging game; one request by `silkline fetch`)"
# In seconds: what the server may spend, how long it may be silent, and the whole download.
QUERY_TIME, LONGEST_SILENCE, LONGEST_DOWNLOAD = 120, 150.0, 900.0
PIECE_BYTES = 1 << 16

# Roofs and colours are tags of the buildings, and most bridges are tags of the ways over them.
_WANTED = (
    'way["building"]',
    'relation["building"]',
    'way["building:part"]',
    'relation["building:part"]',
    'way["highway"]',
    'way["bridge"]',
    'way["bridge:support"]',
    'nwr["man_made"~"^(bridge|pier|tower|mast|chimney|crane|water_tower)$"]',
    'node["highway"="street_lamp"]',
    'node["natural"="tree"]',
    'way["natural"~"^(coastline|tree_row|water|wood)$"]',
    'relation["natural"~"^(water|wood)$"]["type"="multipolygon"]',
    'way["waterway"]',
    'relation["waterway"~"^(riverbank|dock)$"]["type"="multipolygon"]',
    'way["leisure"~"^(park|garden)$"]',
    'relation["leisure"~"^(park|garden)$"]',
    'way["landuse"~"^(grass|forest|basin|reservoir)$"]',
    'relation["landuse"~"^(grass|forest|basin|reservoir)$"]',
)
_REMEDIES = {
    406: "It turns this program away. Use another --server.",
    429: "It has no slot free for you. Wait 30 seconds, and try again.",
    504: "It is too busy. Try again later, or with a smaller --radius.",
}


def query(lat: float, lon: float, radius: float, *, as_json: bool) -> str:
    around = f"(around:{radius:g},{lat:.7f},{lon:.7f});\n"
    wanted = "".join(each + around for each in _WANTED)
    form = "json" if as_json else "xml"
    # Whatever reaches into the circle comes whole, with its members and their nodes.
    return f"[out:{form}][timeout:{QUERY_TIME}];\n(\n{wanted});\n(._;>;);\nout body;\n"


def interpreter(server: str) -> str:
    """The address to ask, from that or from the server's own."""
    try:
        parts = urlsplit(server.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError
    except ValueError:
        raise BadValueError(
            f"--server takes an address that begins with https:// or http://, not {server!r}."
        ) from None
    is_bare = parts.path.rstrip("/") in ("", "/api")
    return parts._replace(path="/api/interpreter" if is_bare else parts.path).geturl()


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would drop the query, and send the request where no one asked it to go."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def _complaint_in(page: bytes) -> str:
    text = page[:PIECE_BYTES].decode(errors="replace")
    found = re.search(r"Error</strong>:([^<]{1,200})", text)
    return f" ({unescape(found[1]).strip()})" if found else ""


def _unpacked(reply: Any) -> Any:
    is_packed = reply.headers.get("Content-Encoding", "").lower() == "gzip"
    return gzip.GzipFile(fileobj=reply) if is_packed else reply


def _refusal(error: urllib.error.HTTPError) -> SilklineError:
    remedy = _REMEDIES.get(error.code, "Check --server, or try again later.")
    if error.code == 429 and (wait := error.headers.get("Retry-After", "")).isdecimal():
        remedy = remedy.replace("30", wait)
    if moved := error.headers.get("Location"):
        remedy = f"It has moved to {moved[:200]}. If you trust that, give it as --server."
    with error:
        complaint = _complaint_in(_unpacked(error).read(PIECE_BYTES))
    return SilklineError(f"The server answered {error.code} {error.reason}{complaint}. {remedy}")


def _received(reply: Any, report: Callable[[int], None]) -> bytes:
    stream, body, start = _unpacked(reply), io.BytesIO(), time.monotonic()
    while piece := stream.read1(PIECE_BYTES):
        body.write(piece)
        if body.tell() > MOST_BYTES:
            raise BadValueError(
                f"The reply is over the limit of {MOST_BYTES / 1e6:,.0f} MB. Give a smaller "
                "--radius."
            )
        if time.monotonic() - start > LONGEST_DOWNLOAD:
            raise TimeoutError("it is too slow")
        report(body.tell())
    if reply.length:
        raise EOFError("it was cut short")
    return body.getvalue()


def ask(address: str, question: str, report: Callable[[int], None]) -> bytes:
    """The reply. `report` is told the bytes so far. A refusal is never tried again."""
    headers = {"User-Agent": USER_AGENT, "Accept": "*/*", "Accept-Encoding": "gzip"}
    request = urllib.request.Request(address, urlencode({"data": question}).encode(), headers)
    opener = urllib.request.build_opener(_NoRedirects)
    try:
        try:
            with opener.open(request, timeout=LONGEST_SILENCE) as reply:
                return _received(reply, report)
        except urllib.error.HTTPError as error:
            raise _refusal(error) from None
    except (OSError, EOFError, UnicodeError, zlib.error, http.client.HTTPException) as error:
        reason = "it was cut short" if isinstance(error, http.client.IncompleteRead) else error
        raise SilklineError(
            f"No whole reply came from {address} ({getattr(error, 'reason', reason)}). Check the "
            "connection and --server, and try again."
        ) from None


def is_json(reply: bytes) -> bool:
    return re.match(rb"\s*\{", reply) is not None


def read_reply(reply: bytes) -> Features:
    """Raises unless it is a whole map."""
    text = reply.decode(errors="replace")
    if not is_json(reply) and not re.search(r"<osm[\s>]", text[:4096]):
        raise BadValueError(
            f"The reply is not a map{_complaint_in(reply)}. Check --server, and whether this "
            "network wants you to sign in."
        )
    try:
        return (read_json if is_json(reply) else read_xml)(text, "The reply")
    except BadValueError as error:
        # The readers end on a remedy that is meant for a file.
        fault = re.sub(r"(?<=\.) (Export|Save|Ask for) [^()]*$", "", str(error))
        raise BadValueError(
            f"{fault} Nothing was saved. Try again later, or with a smaller --radius."
        ) from None
