"""Reading a rigged character, and drawing it."""

import json
import random
import re

import numpy as np
import pytest
from gltf_files import Gltf
from panda3d.core import NodePath, TextureAttrib
from performances import perform
from puppets import NAMINGS, RED, names_of, puppet
from pytest import approx
from scenes import real_data
from typer.testing import CliRunner

import silkline as sl
from silkline._gltf.document import Limits
from silkline.animation.rigs.model import LIMITS, load_model
from silkline.animation.skeleton import ARM, LEG, ROLES, SIDES
from silkline.cli.commands import app
from silkline.engines.panda3d import Figure, RopeDrawer
from silkline.levels import level, shapes

RIGS = [
    "cesium_man.glb",
    "cryptovoxels.vrm",
    "kaykit_rogue.glb",
    "quaternius_male.glb",
    "quaternius_rigify/AnimationLibrary_Godot_Standard.gltf",
]
TURNS = {
    "as glTF has it": np.eye(3),
    "facing -Z, in centimetres": np.diag([-100, 100, -100]),
    "Z up": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]) * 0.01,
    "facing +X": np.array([[0, 0, 1], [0, 1, 0], [-1, 0, 0]]),
    "askew": np.array([[0.8, 0, 0.6], [0, 1, 0], [-0.6, 0, 0.8]]),
}


@pytest.fixture
def load(tmp_path):
    return lambda file, name="hero.glb", **bones: load_model(file.save(tmp_path / name), bones)


def cast_of(naming):
    return {role: name for role, name in names_of(naming).items() if role in ROLES}


def vertices(figure):
    """As they are drawn, in the parent's space."""
    skin = figure.root.find("**/+GeomNode")
    arrays = (geom.get_vertex_data().get_array(0) for geom in skin.node().get_geoms())
    rows = np.frombuffer(b"".join(array.get_handle().get_data() for array in arrays), "f4")
    points = rows.reshape(-1, 6)[:, :3]
    matrix = np.array(skin.get_mat(figure.root.get_parent()))
    return points @ matrix[:3, :3] + matrix[3, :3]


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize("build", [{}, {"droop": 50, "has_twists": True}, {"has_loose_feet": True}])
def test_every_role_is_found_whatever_the_names(load, naming, build):
    model = load(puppet(naming, **build))
    assert model.bones == cast_of(naming)
    is_nameless = naming in ("french", "numbered")
    assert model.reasons["left_lower_leg"] == ("shape" if is_nameless else "name")


@pytest.mark.parametrize("naming", ["mixamo", "numbered"])
@pytest.mark.parametrize(
    "build",
    [
        *({"turn": turn} for turn in TURNS.values()),
        {"turn": np.diag([-1, 1, 1])},
        {"is_rigid": True},
        {"is_quantised": True},
        {"has_loose_feet": True},
    ],
)
def test_however_it_was_saved_it_is_the_same_model(load, naming, build):
    def flesh(model):
        rows = np.concatenate([np.c_[p.points, p.bones[:, 0]][p.faces] for p in model.pieces])
        volume = np.linalg.det(rows[..., :3]).sum()
        bones = [rows[..., :3][rows[..., 3] == n] for n in np.unique(rows[..., 3])]
        return [volume, *(x for each in bones for x in (*each.min(axis=0), *each.max(axis=0)))]

    plain, model = load(puppet()), load(puppet(naming, **build))
    assert flesh(model) == approx(flesh(plain), abs=1e-3)
    assert plain.skeleton.joints["left_lower_leg"] == approx((-0.1, 0, 0.5 - 0.9), abs=1e-6)
    assert plain.skeleton.toe > plain.skeleton.heel


@pytest.mark.parametrize("seed", range(4))
def test_a_rig_that_was_saved_in_the_middle_of_a_clip_stands_as_it_was_bound(load, seed):
    build = {
        "turn": list(TURNS.values())[seed],
        "is_quantised": seed % 2,
        "has_loose_feet": seed > 1,
    }
    file, dice = puppet(**build), random.Random(seed)
    for node in file.tree["nodes"]:
        if node.get("name", "").startswith("mixamorig"):
            node["rotation"] = [*(dice.uniform(-0.7, 0.7) for _ in range(3)), 1]
    for posed, plain in zip(load(file).pieces, load(puppet(**build)).pieces, strict=True):
        assert np.abs(posed.points - plain.points).max() < 1e-5


def test_a_bone_that_was_scaled_stays_so(load):
    file = puppet()
    (head,) = (node for node in file.tree["nodes"] if node.get("name") == "mixamorig:Head")
    head |= {"scale": [2, 2, 2], "rotation": [0.5, 0, 0, 1]}
    assert load(file).height == approx(1.58 + 2 * (1.8 - 1.58))


@pytest.mark.parametrize("version", [0, 1])
def test_a_vrm_is_cast_by_its_table_and_the_user_has_the_last_word(load, version):
    file = puppet("numbered", turn=np.diag([1, 1, 1] if version else [-1, 1, -1]))
    numbers = {node.get("name"): number for number, node in enumerate(file.tree["nodes"])}
    table = {
        re.sub("_(.)", lambda match: match[1].upper(), role): {"node": numbers[name]}
        for role, name in cast_of("numbered").items()
    }
    listed = [{"bone": bone, **node} for bone, node in table.items()]
    key, bones = ("VRMC_vrm", table) if version else ("VRM", listed)
    file.tree |= {"extensions": {key: {"humanoid": {"humanBones": bones}}}}
    file.tree["extensionsRequired"] = [key]
    model = load(file, "hero.vrm")
    assert (model.bones, set(model.reasons.values())) == (cast_of("numbered"), {"VRM table"})
    assert load(file, "hero.vrm", head="Bone.004").bones["head"] == "Bone.004"


def test_a_name_is_the_same_however_its_accent_is_written(load):
    model = load(puppet("french"), head="te\N{COMBINING CIRCUMFLEX ACCENT}te")
    assert (model.bones["head"], model.reasons["head"]) == ("tête", "given")


def test_a_rig_with_no_hands_feet_or_head_still_stands(load):
    model = load(puppet(without=("hand", "foot", "toe", "neck", "head")))
    figure = Figure(NodePath("scene"), model=model)
    figure.update(perform("run")[1][5], 1)
    assert "left_hand" not in model.bones
    assert vertices(figure)[:, 2].min() == approx(0, abs=0.03)


def test_a_piece_on_a_bone_follows_it_and_scenery_is_left_out(load):
    file = puppet()
    places = file.accessor(shapes.boxes((0, 0, 0), (0.02, 0.02, 3)).reshape(-1, 3))
    sword = file.add("meshes", primitives=[{"attributes": {"POSITION": places}}])
    for holder in (node for node in file.tree["nodes"][:] if "RightHand" in node.get("name", "")):
        holder["children"].append(file.add("nodes", mesh=sword))
    file.tree["scenes"][0]["nodes"].append(file.add("nodes", mesh=sword, scale=[9, 9, 9]))
    model = load(file)
    assert (model.height, sum(model.skipped.values())) == (approx(1.8), 1)
    assert {ROLES[bone] for bone in model.pieces[-1].bones.ravel()} == {"right_lower_arm"}


def _on_all_fours():
    file = puppet(droop=90, is_rigid=True)
    for node in file.tree["nodes"]:
        if node.get("name", "").endswith(("Hips", "UpLeg")):
            node["rotation"] = [1 if "Hips" in node["name"] else -1, 0, 0, 1]
    return file


@pytest.mark.parametrize(
    ("file", "bones", "complaint"),
    [
        (
            puppet("numbered", without=("arm", "hand")),
            {},
            r"not a humanoid: no bones were found for left_upper_arm, .*bones=\{.*"
            r"--bone left_upper_arm=NAME. It has: .*Bone\.001",
        ),
        (puppet(without=("left_lower_arm", "left_hand")), {}, "found for left_lower_arm. "),
        (puppet(is_rigid=True, without=("left", "right")), {}, "it has no skin"),
        (_on_all_fours(), {}, "its arms are not above its legs"),
        (Gltf(), {}, "no triangles"),
        (puppet(), {"head": "mixamorig:Haed"}, "did you mean 'mixamorig:Head'"),
        (puppet(), {"leftUpperArm": "x"}, "did you mean 'left_upper_arm'"),
        (puppet(), {"head": "mixamorig:Head", "neck": "mixamorig:Head"}, "two roles"),
        (puppet(), {"head": 3}, "by its name"),
    ],
)
def test_what_is_no_humanoid_is_told_what_it_lacks_and_leaves_no_node(
    tmp_path, file, bones, complaint
):
    scene = NodePath("scene")
    with pytest.raises(sl.SilklineError, match=complaint):
        Figure(scene, model=file.save(tmp_path / "hero.glb"), bones=bones)
    assert not scene.children


def test_a_model_has_the_limits_of_a_level(load):
    assert Limits(level.MOST_BYTES, level.MOST_TRIANGLES) == LIMITS
    file = puppet()
    file.tree["accessors"][file.tree["meshes"][0]["primitives"][0]["attributes"]["POSITION"]] |= {
        "count": 3 * level.MOST_TRIANGLES
    }
    with pytest.raises(sl.SilklineError, match="the limit is 10,000,000"):
        load(file)


def test_a_damaged_model_loads_or_is_refused_and_never_crashes(load):
    dice, refused, file = random.Random(1), 0, puppet("numbered")
    whole, state = json.dumps(file.tree), perform("run")[1][-1]
    for _ in range(60):
        spot = dice.choice(list(re.finditer(r"(?<=[ \[])-?[\d.]+(?=[,\]}])", whole)))
        odd = dice.choice(["-1", "0", "3", "1e30", "1e300", "null", '"x"', "[]", "0.5"])
        file.tree = json.loads(whole[: spot.start()] + odd + whole[spot.end() :])
        try:
            figure = Figure(NodePath("scene"), model=load(file))
        except sl.SilklineError:
            refused += 1
            continue
        figure.update(state, 0.1)
        assert np.isfinite(vertices(figure)).all()
    assert 10 < refused < 55


def test_its_picture_is_drawn_and_a_missing_one_leaves_it_plain(load):
    def textures(model):
        node = Figure(NodePath("scene"), model=model).root.find("**/+GeomNode").node()
        found = (state.get_attrib(TextureAttrib) for state in node.get_geom_states())
        return [each.get_texture() for each in found if each]

    file = puppet()
    (texture,) = textures(load(file))
    assert tuple(bytes(texture.get_ram_image_as("RGB"))[:3]) == RED
    file.tree["images"] = [{"uri": "skin.png"}]
    model = load(file, "hero.gltf")
    assert (textures(model), list(model.skipped)) == ([], ["skin.png is missing"])


def _renamed_as_mixamo(path):
    file = Gltf.from_glb(real_data("rigs/quaternius_male.glb"))
    unreal = ["clavicle", "upperarm", "lowerarm", "hand", "thigh", "calf", "foot", "ball"]
    names = {"pelvis": "Hips", "spine_01": "Spine", "spine_02": "Spine1", "spine_03": "Spine2"}
    for old, new in zip(unreal, NAMINGS["mixamo"][4].split(), strict=True):
        names |= {f"{old}_l": f"Left{new}", f"{old}_r": f"Right{new}"}
    for node in file.tree["nodes"]:
        node["name"] = "mixamorig:" + names.get(node["name"], node["name"].title())
    return file.save(path)


@pytest.mark.parametrize("name", [*RIGS, "mixamo", None])
def test_a_real_rig_stands_faces_forward_swings_and_keeps_out_of_the_wall(name, tmp_path):
    path = name and (
        _renamed_as_mixamo(tmp_path / "a.glb") if name == "mixamo" else real_data(f"rigs/{name}")
    )
    model = path and load_model(path)
    if model:
        # Rigid props, such as a crossbow or a cape, are not kept out of surfaces.
        model.pieces[:] = [piece for piece in model.pieces if piece.bones.shape[1] > 1]
        for side in SIDES:
            assert all(re.search(rf"(?i)[._ ]{side[0]}(\b|_)|{side}", model.bones[f"{side}_{part}"])
                       for part in (*ARM, *LEG))  # fmt: skip
    figure = Figure(NodePath("scene"), 1.8, model)
    figure.update(perform("run")[1][5], 1)
    points, joints = vertices(figure), figure.pose.joints
    soles = points[points[:, 2] < 0.04, 1]
    assert points[:, 2].min() == approx(0, abs=0.01)
    assert points[:, 2].max() == approx(1.8, abs=0.06 if model else 0.2)
    assert (soles.min() + soles.max()) / 2 > (joints["left_foot"].y + joints["right_foot"].y) / 2

    held = 0
    for state in perform("swing", 10)[1][:40]:
        figure.update(state, 0.1)
        for rope in state.ropes:
            gaps = np.linalg.norm(vertices(figure) - figure.hands[rope.hand], axis=1)
            held += 1
            assert gaps.min() < 0.1
    assert held > 15

    for move, axis, sign, surface in (("cling", 1, -1, 20), ("skim", 1, -1, 20), ("roll", 2, 1, 0)):
        for state in perform(move, 15)[1]:
            figure.update(state, 1 / 15)
            assert ((vertices(figure)[:, axis] - surface) * sign).min() > -0.03, (move, state)


def test_a_figure_is_drawn_in_the_axes_of_its_state():
    ours, theirs = Figure(NodePath("a")), Figure(NodePath("b"))
    for state in perform("swing", 10)[1][:8]:
        ours.update(state, 0.1)
        theirs.update(state.in_axes("unreal"), 0.1)
    back = sl.Axes.named("unreal").convert_point(vertices(theirs), "panda3d")
    assert np.abs(back - vertices(ours)).max() < 1e-3


def test_a_figure_and_its_webs_name_a_bad_argument_and_leave_no_node():
    scene, state = NodePath("scene"), perform("reel", 10)[1][0]
    webs, old_webs, old = RopeDrawer(NodePath("a"), scene), RopeDrawer(scene, scene), Figure(scene)
    old_webs.destroy()
    old.destroy()
    for call, complaint in (
        (lambda: Figure(None), "parent must be a NodePath"),
        (lambda: Figure(NodePath()), "not an empty one"),
        (lambda: old.update(state, 0), "destroyed"),
        (lambda: RopeDrawer("hero.glb", scene), "parent must be a NodePath"),
        (lambda: RopeDrawer(scene, None), "camera must be a NodePath"),
        (lambda: RopeDrawer(scene, scene, thickness="thin"), "thickness"),
        (lambda: RopeDrawer(scene, scene, down=-1), "down"),
        (lambda: old_webs.update(state, 0), "destroyed"),
        (lambda: webs.update(None, 0), "state"),
        (lambda: webs.update(state, None), "seconds"),
        (lambda: webs.update(state, 0, old), "figure.hands"),
        (lambda: webs.update(state, 0, {"left": (0, 0, 0)}), "figure.hands"),
        (lambda: webs.update(state, 0, {"right": 3}), "3 numbers"),
    ):
        with pytest.raises(sl.SilklineError, match=complaint):
            call()
    assert not scene.children


def test_inspect_says_which_bone_got_which_role(tmp_path):
    def inspect(*arguments):
        return (
            CliRunner()
            .invoke(app, ["inspect", *map(str, arguments)], catch_exceptions=False)
            .stdout
        )

    path = puppet().save(tmp_path / "hero.glb")
    assert re.search(r"left_lower_leg +mixamorig:LeftLeg +name", inspect(path))
    assert json.loads(inspect("--hero", path, "--json"))["hero"]["bones"] == cast_of("mixamo")
    assert re.search(r"head +mixamorig:Neck +given", inspect(path, "--bone", "head=mixamorig:Neck"))
    armless = puppet(without=("arm", "hand")).save(tmp_path / "armless.glb")
    assert "not a humanoid" in inspect(armless)
    with pytest.raises(sl.SilklineError, match="ROLE=NAME"):
        inspect(path, "--bone", "head")
