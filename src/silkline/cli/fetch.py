"""`silkline fetch`"""

import os
import shlex
import subprocess
from pathlib import Path
from typing import Annotated

import typer

from silkline._system.files import replacing, writable
from silkline._system.threads import interruptibly
from silkline.cli import output
from silkline.errors import BadValueError, needs_readers

PUBLIC_SERVER = "https://overpass-api.de/api/interpreter"
# In metres. A public server is for modest requests.
LEAST_RADIUS, USUAL_RADIUS, MOST_RADIUS = 10.0, 600.0, 5000.0


def _check_new(file: Path) -> None:
    if os.path.lexists(writable(file)):
        raise BadValueError(f"{file} is there already. Remove it, or give another name with --out.")


def _name(lat: float, lon: float) -> Path:
    return Path(f"map_{abs(lat):.4f}{'NS'[lat < 0]}_{abs(lon):.4f}{'EW'[lon < 0]}.osm")


def _quoted(file: Path) -> str:
    name = f".{os.sep}{file}" if str(file).startswith("-") else str(file)
    return subprocess.list2cmdline([name]) if os.name == "nt" else shlex.quote(name)


def _download(address: str, question: str) -> bytes:
    from silkline.levels.maps import download

    next_report = 100_000

    def report(size: int) -> None:
        nonlocal next_report
        if size >= next_report:
            output.say(f"Received {size / 1e6:.1f} MB")
            next_report = min(2 * size, size + 10_000_000)

    with output.working("Waiting for the server"):
        return interruptibly(lambda: download.ask(address, question, report))


def fetch(
    place: Annotated[
        list[str], typer.Argument(metavar="LAT,LON", help="Or a map's link, in quotes.")
    ],
    radius: Annotated[
        float, typer.Option(metavar="M", help="How far around the place.")
    ] = USUAL_RADIUS,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new .osm or .json. By default named for the place."),
    ] = None,
    server: Annotated[str, typer.Option(metavar="URL", help="An Overpass server.")] = PUBLIC_SERVER,
) -> None:
    """Save the streets and buildings around a place, from OpenStreetMap."""
    with needs_readers():
        from silkline.levels.load import check_pyproj

    check_pyproj()
    from silkline.levels.maps import download, places

    for word in place:
        if word.startswith("--"):
            raise typer.BadParameter(f"there is no option {word}")
    lat, lon = places.parse_place(" ".join(place))
    if not LEAST_RADIUS <= radius <= MOST_RADIUS:
        raise BadValueError(
            f"--radius is in metres, from {LEAST_RADIUS:g} to {MOST_RADIUS:g}, not {radius:g}. "
            "For more, download an extract as .osm.pbf."
        )
    file, address = out or _name(lat, lon), download.interpreter(server)
    if file.suffix.lower() not in (".osm", ".json"):
        raise BadValueError(f"Cannot save a map as {file}. End its name in .osm or .json.")
    _check_new(file)
    as_json = file.suffix.lower() == ".json"
    output.say(f"Asking {address} for {radius:g} m around {lat:.6f},{lon:.6f}")
    reply = _download(address, download.query(lat, lon, radius, as_json=as_json))
    with output.reading("Checking the reply"):
        features = download.read_reply(reply)
    if not features.buildings:
        raise BadValueError(
            f"The map has no buildings within {radius:g} m of {lat:g},{lon:g}. Check that the "
            "latitude is first and has its sign, or give a larger --radius."
        )
    if download.is_json(reply) != as_json:
        # Under the name that was meant for the other form, it would not load.
        file = file.with_suffix(".osm" if as_json else ".json")
    _check_new(file)
    with replacing(file) as scratch:
        scratch.write_bytes(reply)
    output.say(f"Wrote {file}. Its data is {features.credit}, under the ODbL. To go there:")
    print(f"silkline play {_quoted(file)} --at={lat:.6f},{lon:.6f}")
