"""The docs' examples run, their links lead somewhere, and the reference is current."""

import re
import runpy

import pytest
from scenes import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs_and_its_links_hold(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(encoding="utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_tuning_reference_is_what_the_definitions_give():
    script = runpy.run_path(str(ROOT / "docs" / "make_tuning_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"]()
