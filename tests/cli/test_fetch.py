"""`silkline fetch`, only ever against a server of these tests' own."""

import gzip
import re
import shlex
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scenes import DATA

import silkline as sl
from silkline.levels.maps import download
from silkline.levels.maps.places import parse_place

XML, JSON = (DATA / "block.osm").read_bytes(), (DATA / "block.json").read_bytes()
SYDNEY = (-33.8568, 151.2153)


class Overpass(BaseHTTPRequestHandler):
    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.server.requests.append((self.path, self.headers["User-Agent"], form["data"][0]))
        status, headers, body = self.server.reply
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Overpass) as server:
        server.requests, server.reply = [], (200, {}, XML)
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(run, server):
    def fetch(*arguments, port=server.server_port):
        return run("fetch", "--server", f"http://127.0.0.1:{port}", *arguments)

    return fetch


def test_one_request_saves_a_map_and_gives_the_command_that_plays_it(fetch, server):
    code, command, messages = fetch("50.0001,10", "--radius", 250)
    ((path, agent, query),) = server.requests
    assert (code, path, agent.split("/")[0]) == (0, "/api/interpreter", "Silkline")
    assert set(re.findall(r"around:[^)]*", query)) == {"around:250,50.0001000,10.0000000"}
    for wanted in ("building:part", "street_lamp", "tree", "coastline", "water", "bridge"):
        assert wanted in query
    _, _, name, at = shlex.split(command)
    assert (Path(name).read_bytes(), at) == (XML, "--at=50.000100,10.000000")
    assert "OpenStreetMap contributors" in messages
    assert ("is there already" in fetch("50.0001,10")[2], len(server.requests)) == (True, 1)


def test_json_is_asked_for_by_the_name_and_a_packed_reply_is_unpacked(fetch, server):
    server.reply = 200, {"Content-Encoding": "gzip"}, gzip.compress(JSON)
    assert fetch("50,10", "--out", "my town.json")[1].startswith("silkline play 'my town.json'")
    assert server.requests[0][2].startswith("[out:json]")
    assert len(sl.World.load("my town.json").triangles)


@pytest.mark.parametrize(
    "words", ["-33.8568,-70.5", "-33.8568, -70.5", "-33.8568 -70.5", "-- -33.8568,-70.5"]
)
def test_a_minus_sign_is_not_taken_for_an_option(fetch, server, words):
    assert fetch("--radius", 99, *words.split())[0] == 0
    assert "around:99,-33.8568000,-70.5000000" in server.requests[0][2]


@pytest.mark.parametrize(
    ("status", "headers", "body", "complaint"),
    [
        (429, {}, b"", "Wait 30 seconds"),
        (429, {"Retry-After": "75"}, b"", "Wait 75 seconds"),
        (504, {}, b"", "too busy"),
        (400, {}, b"<p><strong>Error</strong>: line 2: parse error </p>", "line 2: parse error"),
        (302, {"Location": "/elsewhere"}, b"", "moved to /elsewhere"),
        (200, {}, b"<html>Sign in</html>", "not a map"),
        (200, {}, b"", "not a map"),
        (200, {}, XML[:-99], "cut short"),
        (200, {}, XML[:-99], "). Nothing was saved. Try again later"),
        (200, {}, JSON[:-9], "). Nothing was saved. Try again later"),
        (200, {"Content-Length": str(len(XML) + 1)}, XML, "cut short"),
        (200, {"Transfer-Encoding": "chunked"}, b"ffff\r\n" + XML[:99], "cut short"),
        (200, {"Content-Encoding": "gzip"}, gzip.compress(XML)[:-4], "No whole reply"),
        (200, {}, XML.replace(b"</osm>", b"<remark>runtime error</remark></osm>"), "not finish"),
        (200, {}, JSON[:-1] + b', "remark": "runtime error: out of memory"}', "not finish"),
        (200, {}, b'<osm version="0.6"></osm>', "no buildings"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_reply_is_explained_and_is_neither_saved_nor_asked_again(
    fetch, server, status, headers, body, complaint
):
    server.reply = status, headers, body
    code, output, messages = fetch("50,10")
    assert (code, output, len(server.requests), list(Path().iterdir())) == (1, "", 1, [])
    assert complaint in messages.splitlines()[-1] and "Export" not in messages


def test_a_reply_over_the_limit_is_refused(fetch, server, monkeypatch):
    monkeypatch.setattr(download, "MOST_BYTES", len(XML) - 1)
    server.reply = 200, {"Content-Encoding": "gzip"}, gzip.compress(XML)
    assert "over the limit" in fetch("50,10")[2]


def test_a_silent_server_is_given_up_on(fetch, monkeypatch):
    monkeypatch.setattr(download, "LONGEST_SILENCE", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "timed out" in fetch("50,10", port=silent.getsockname()[1])[2]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("Paris", "not a place"),
        ("151.2,-33.8", "latitude first"),
        ("50,10 --radius nan", "--radius"),
        ("50,10 --radius 5001", "--radius"),
        ("50,10 --radios 9", "no option --radios"),
        ("50,10 --out a.pbf", "End its name"),
        ("50,10 --out nowhere/a.osm", "no folder"),
        ("50,10 --server 127.0.0.1", "begins with https://"),
    ],
)
def test_a_bad_argument_costs_the_server_nothing(fetch, server, words, complaint):
    code, _, messages = fetch(*words.split())
    assert (code > 0, complaint in messages, server.requests) == (True, True, [])


@pytest.mark.parametrize(
    "text",
    [
        "(-33.8568, 151.2153)",
        "\u221233.8568,\u00a0+151.2153\n",
        "-33,8568 151,2153",
        "-33,8568, 151,2153",
        "-33,8568;151,2153",
        "33.8568° S, 151.2153° E",
        "33.8568s 151.2153e",
        "151.2153E 33.8568S",
        "33°51'24.5\"S 151°12'55.1\"E",
        "33° 51\u2032 24.5\u2033 S, 151° 12\u2032 55.1\u2033 E",
        "33°51'24,5\"S 151°12'55,1\"E",
        "S 33° 51.408' E 151° 12.918'",
        "geo:-33.8568,151.2153?z=17",
        "https://www.openstreetmap.org/#map=17/-33.8568/151.2153&layers=C",
        "openstreetmap.org/?mlat=-33.8568&mlon=151.2153#map=9/-33.1/151.9",
        "https://www.google.com/maps/@-33.8568,151.2153,17z",
        "https://www.google.com/maps/place/A+B/@-33.1,151.9,9z/data=!8m2!3d-33.8568!4d151.2153",
        "https://www.google.com/maps/search/?api=1&query=-33.8568%2C151.2153",
        "https://maps.apple.com/?q=Opera&ll=-33.8568,151.2153",
        "https://www.bing.com/maps?cp=-33.8568%7E151.2153&lvl=16",
        "https://yandex.com/maps/?ll=151.2153%2C-33.8568&z=16",
    ],
)
def test_a_place_is_read_as_it_is_typed_or_pasted(text):
    assert parse_place(text) == approx(SYDNEY, abs=2e-5)


@pytest.mark.parametrize(
    "text", ["50.5", "1,2,3", "-33N 151E", "33N 15S", "33°61' 151°", "https://maps.app.goo.gl/x1"]
)
def test_what_is_not_one_place_is_refused(text):
    with pytest.raises(sl.SilklineError, match=r"not a place|no coordinates"):
        parse_place(text)


@given(st.floats(-90, 90), st.floats(-180, 180), st.sampled_from([",", ", ", " "]))
def test_any_place_is_read_back(lat, lon, gap):
    assert parse_place(f"{lat:.6f}{gap}{lon:.6f}") == approx((lat, lon), abs=1e-6)
