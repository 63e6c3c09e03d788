"""`simulate` and `compare`, as a user runs them."""

import csv
import json

import numpy as np
import pytest
from pytest import approx
from scenes import ARCADE, DATA, HOLD, silkline

import silkline as sl
from silkline.lab import compare
from silkline.riders import rider, routes

PNG = b"\x89PNG"


def test_a_ride_through_manhattan_is_plotted_and_written(manhattan_file, tmp_path):
    result = silkline(
        "simulate", manhattan_file, "--plot", "a.png", "--out", "a.csv", "--json", cwd=tmp_path
    )
    figures = json.loads(result.stdout)
    assert figures["finished"]
    assert figures["swings"] >= 8
    assert (tmp_path / "a.png").read_bytes().startswith(PNG)
    with (tmp_path / "a.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    assert figures["speed"] == approx(figures["distance"] / float(rows[-1]["time"]))
    assert len({row["anchor_x"] for row in rows} - {""}) == figures["swings"]


@pytest.mark.parametrize("preset", ["physical", "classic"])
def test_the_unassisted_presets_are_ridden_by_hand(preset, run):
    assert json.loads(run("simulate", "--preset", preset, "--json")[1])["swings"] >= 2


def test_users_text_is_not_markup(run, tmp_path):
    name = "[bold]$x^{$ :smile:"
    (tmp_path / "a.osm").write_text((DATA / "block.osm").read_text().replace("Rue de l'Été", name))
    assert name in run("simulate", "a.osm", "--plot", "a.png")[1]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["nowhere.osm"], "does not exist"),
        (["--preset", "arcde"], "did you mean 'arcade'"),
        (["--preset", "arcade", "--tuning", "a.toml"], "not both"),
        (["--route", "straight-nroth"], "did you mean 'straight-north'"),
        (["--route", DATA / "routes.geojson"], "not a map"),
        (["--plot", "no/such/folder.png"], "no folder"),
        (["--plot", "ride.txt"], "End it in .png"),
        (["a.osm", "--out", "a.osm"], "overwritten"),
    ],
)
def test_a_mistake_gets_one_line_and_no_file(arguments, complaint, run, tmp_path):
    code, output, messages = run("simulate", *arguments)
    assert (code, output) == (1, "")
    assert complaint in messages
    assert "Traceback" not in messages
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n0,100.5",
        "x,y\r\n0,0\r\n\r\n0,100.5\r\n",
        "My route\ny;x\n0;0\n100,5;0",
        "x,y\n-,-\n\uff10,0\n0,100.5",
        "x;y\n0;0\n0;0.100,5",
        "0 0\n0 0\n0 100.5",
    ],
)
def test_a_route_table_is_read_as_people_save_it(city, tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert routes.find_route(city, str(tmp_path / "a.csv")).points.tolist() == [[0, 0], [0, 100.5]]


def test_the_compiled_ride_is_what_the_library_gives(city):
    route = routes.find_route(city, "corners-north")
    track, autopilot = rider.ride(city, ARCADE, route).track, rider.Autopilot(route)
    hero = sl.Swinger(city, *rider.flying_start(city, autopilot), autopilot.heading)
    inputs = []
    for sample in track[1:]:
        inputs.append(autopilot(hero))
        assert hero.step(inputs[-1]).position == tuple(sample["position"])
    assert {(each.move, each.swing, each.jump, each.look.z) for each in inputs} == {
        (HOLD.move, True, False, 0)
    }


def test_the_taut_rope_follows_the_true_pendulum_and_the_damper_does_not(tmp_path):
    _, circle, taut, damper, blasted, _ = compare.curves()
    assert np.abs(taut.positions - circle.positions).max() < 0.01
    assert damper.lengths.max() > 1.1 * compare.LENGTH
    assert blasted.energies[-1] - taut.energies[-1] == approx(compare.BLAST_SPEED**2 / 2, rel=1e-3)
    assert silkline("compare", "--plot", tmp_path / "a.png").returncode == 0
    assert (tmp_path / "a.png").read_bytes().startswith(PNG)


@pytest.mark.parametrize("cell", ["", "n/a", "nan", "about 5"])
def test_a_bad_first_row_of_a_route_is_not_taken_for_a_title(city, tmp_path, cell):
    (tmp_path / "a.csv").write_text(f"x,y\n{cell},0\n0,50\n0,100")
    with pytest.raises(sl.SilklineError, match="line 2"):
        routes.read_routes(city, tmp_path / "a.csv")


def test_no_line_of_a_route_file_is_dropped_in_silence(manhattan, tmp_path):
    text, file = (DATA / "routes.geojson").read_text(), tmp_path / "a.geojson"
    file.write_text(text.replace('"LineString"', '" LINESTRING"', 1))
    assert len(routes.read_routes(manhattan, file)) == text.count('"LineString"')
    file.write_text(text.replace('"LineString"', '"Line"', 1))
    with pytest.raises(sl.SilklineError, match="unknown type 'Line'"):
        routes.read_routes(manhattan, file)
