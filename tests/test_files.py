"""Text files are read exactly, however they were saved, and other files are refused."""

import codecs
import gzip

import numpy as np
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from scenes import DATA, ROOT, python

import silkline as sl
from silkline._system.files import MISREAD_MARKS, read_text
from silkline.riders.routes import read_routes

UNICODE = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
]
FORMS = [*UNICODE, (b"", "cp1252")]
ACCENTS = bytes(range(128, 256)).decode("cp1252", errors="ignore")


def texts(codec):
    return st.text(st.characters(codec=codec, exclude_characters="\0\r\ufeff"), min_size=1)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("files") / "a.txt"

    def read(data):
        file.write_bytes(data)
        return read_text(file, most_bytes=20_000_000)

    return read


@pytest.mark.parametrize(("mark", "codec"), UNICODE)
@given(text=texts("utf-8"), newline=st.sampled_from(["\n", "\r\n", "\r"]))
@example(text="# coding: cp1252\nÉté\n", newline="\r\n")
@example(text="+/v8 is how UTF-7 begins", newline="\n")
def test_any_unicode_text_is_read_exactly(read, mark, codec, text, newline):
    # Text that begins like a misread byte-order mark is taken for a damaged file, and refused.
    assume(not text.startswith(MISREAD_MARKS))
    assert read(mark + text.replace("\n", newline).encode(codec)) == text


@given(text=texts("cp1252"))
def test_any_windows_text_is_read_exactly_unless_it_is_also_unicode(read, text):
    data = text.encode("cp1252")
    assume(not data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)))
    assume(data.isascii() or "\ufffd" in data.decode(errors="replace"))
    assert read(data) == text


@pytest.mark.parametrize(("mark", "codec"), FORMS)
@pytest.mark.parametrize("pattern", ["{}", "# caf{}\n", "x;y\n1{};2\n", 'name = "{}cole"\n'])
def test_a_single_accent_in_a_short_file_is_kept(read, pattern, mark, codec):
    for text in map(pattern.format, ACCENTS):
        assert read(mark + text.encode(codec)) == text


@pytest.mark.parametrize(("mark", "codec"), FORMS)
def test_a_single_accent_at_the_end_of_a_large_file_is_kept(read, mark, codec):
    # Above 10 MB the library decodes lazily, by another path.
    text = "v 1.5 2.25 -3\n" * (400_000 if "16" in codec else 800_000) + "# Été\n"
    is_exact = read(mark + text.encode(codec)) == text
    assert is_exact


@pytest.mark.parametrize(
    "data",
    [
        (ROOT / "docs" / "ride.png").read_bytes(),
        (DATA / "replay_v1.silk").read_bytes(),
        gzip.compress(b"x,y\n1,2\n", mtime=0),
        np.arange(99.0).tobytes(),
        b"\x81\x8d",
        "x,y\n".encode("utf-16-le"),
        "x,y\n".encode("utf-16")[:-1],
        "x,y\n".encode("utf-32"),
        "東京".encode("utf-16")[:-1],
        codecs.BOM_UTF8 + "# Été\n".encode("cp1252"),
    ],
    ids=lambda data: data[:8].hex(),
)
def test_other_files_are_refused(read, data):
    with pytest.raises(sl.SilklineError, match=r"a\.txt is not a text file"):
        read(data)


@given(seed=st.integers(0, 2**32))
def test_random_bytes_are_refused(read, seed):
    with pytest.raises(sl.SilklineError, match="not a text file"):
        read(np.random.default_rng(seed).bytes(2000))


def test_a_program_that_reads_no_file_does_not_load_the_library():
    script = """
import sys, silkline as sl
sl.Swinger(sl.World.city()).step()
print("charset_normalizer" in sys.modules)
"""
    assert python("-c", script).stdout == "False\n"


@pytest.mark.parametrize(("decimal", "other"), [",.", ".,"])
def test_a_thousands_mark_in_a_route_is_not_taken_for_a_decimal_one(tmp_path, decimal, other):
    file = tmp_path / "a.csv"
    file.write_text(f"x;y\n0;300{decimal}5\n0;1{decimal}750\n")
    assert read_routes(sl.World.empty(), file)[0].length == 300.5 - 1.75
    file.write_text(f"x;y\n0;300{decimal}5\n0;1{other}750\n")
    with pytest.raises(sl.SilklineError, match=f"line 3 has 1{other}750"):
        read_routes(sl.World.empty(), file)


@pytest.mark.parametrize("error", ["#N/A", "#VALUE!", "#DIV/0!", "#NAME?"])
def test_a_spreadsheets_error_in_a_route_is_not_taken_for_a_comment(tmp_path, error):
    file = tmp_path / "a.csv"
    file.write_text("x,y\n0,0\n# a comment,50\n0,100\n")
    assert read_routes(sl.World.empty(), file)[0].length == 100
    file.write_text(f"x,y\n0,0\n{error},50\n0,100\n")
    with pytest.raises(sl.SilklineError, match="line 3 should hold two numbers"):
        read_routes(sl.World.empty(), file)
