"""The site lists every page, and its reference has a docstring for every entry."""

import inspect
import re
from pathlib import Path

import pytest

import exact
import exact.extended
import polyhedra
import proofs
from manual import names, navigation, reference

DOCS = Path(__file__).parents[1] / "docs"


def test_the_home_page_lists_every_page_once():
    sections = navigation.sections((DOCS / "index.md").read_text("utf-8"))
    listed = ["index", *(page for pages in sections.values() for page in pages)]
    assert sorted(listed) == sorted(page.stem for page in DOCS.glob("*.md")), (
        "each page needs one row in a table of docs/index.md"
    )


def test_every_exported_name_has_an_entry():
    listed = names.public_names().values()
    text = "".join(reference.pages().values())
    for package in exact, polyhedra, proofs, exact.extended:
        for name in package.__all__:
            assert any(getattr(package, name) is thing for thing in listed)
            assert re.search(rf"^\.\. (class|function|data):: {name}\b", text, re.MULTILINE)


def test_a_member_is_listed_with_the_first_class_that_has_it():
    assert "lower" in names.methods(exact.Model)
    assert "natural_extension" in names.methods(exact.LowerPrevision)
    assert "lower" not in names.methods(exact.LowerPrevision)


def test_an_internal_member_is_left_out_of_its_own_class_alone():
    assert "engine" not in names.methods(exact.Model)
    assert "after" not in names.methods(exact.DirichletMixture)
    assert "after" in names.methods(exact.MarkovChain)


def test_entries_have_annotations_and_attributes():
    pages = reference.pages()
    assert ".. method:: lower(gamble: GambleLike" in pages["exact.models"]
    assert "criterion: str='maximality'" in pages["exact.decisions"]
    assert ".. attribute:: witness" in pages["exact.core"]
    assert ".. attribute:: epsilon" in pages["exact.capacities"]


@pytest.mark.parametrize("name", names.public_names())
def test_every_entry_has_a_docstring(name):
    thing = names.public_names()[name]
    methods = names.methods(thing) if inspect.isclass(thing) else []
    assert inspect.getdoc(thing)
    assert [method for method in methods if not inspect.getdoc(getattr(thing, method))] == []
