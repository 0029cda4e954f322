"""Hooks that make Sphinx read the pages as they stand on GitHub, and add the reference."""

import shutil

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.addnodes import pending_xref
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.nodes import make_refnode
from sphinx.writers.html5 import HTML5Translator

from manual import names, navigation, reference


def write_reference(app: Sphinx) -> None:
    """Put the reference's pages among the others, in a folder that git ignores."""
    folder = app.srcdir / "reference"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, text in reference.pages().items():
        (folder / f"{name}.rst").write_text(text, encoding="utf-8")


def complete_page(app: Sphinx, page: str, source: list[str]) -> None:
    """Add the navigation, and have the files that a page links to copied into the site."""
    text = source[0].replace("](../", "](path:../")
    text = text.replace("```csv\n", "```text\n")  # Pygments has no such language
    if page == "index":
        text += navigation.sidebar(text)
    if page == "reference":
        text += navigation.contents([f"reference/{x}" for x in reference.TITLES], ":maxdepth: 1")
    source[0] = text


def trim_examples(app: Sphinx, page: nodes.document) -> None:
    """Drop the blank line that ends each example, which only doctest needs."""
    for block in page.findall(nodes.literal_block):
        block.rawsource = block.astext().rstrip()
        block[:] = [nodes.Text(block.rawsource)]


def link_type(
    app: Sphinx, _: BuildEnvironment, link: pending_xref, text: nodes.Element
) -> nodes.reference | None:
    """Link a type in a signature to its entry, if just one entry has that name."""
    paths = [path for path in names.public_names() if path.endswith(f".{link['reftarget']}")]
    if link["refdomain"] != "py" or len(paths) != 1:
        return None
    page = f"reference/{reference.page_of(paths[0])}"
    return make_refnode(app.builder, link["refdoc"], page, paths[0], text)


def write_mathml(writer: HTML5Translator, node: nodes.Element) -> None:
    """Browsers set MathML themselves, so that a reader loads no script and no font."""
    if isinstance(node, nodes.math_block):
        writer.body.append(f'<div class="math">{convert(node.astext(), display="block")}</div>')
    else:
        writer.body.append(convert(node.astext()))
    raise nodes.SkipNode


def setup(app: Sphinx) -> dict[str, bool]:
    """Sphinx calls this to load the extension."""
    app.connect("builder-inited", write_reference)
    app.connect("source-read", complete_page)
    app.connect("doctree-read", trim_examples)
    app.connect("missing-reference", link_type)
    app.add_html_math_renderer("mathml", (write_mathml, None), (write_mathml, None))
    return {"parallel_read_safe": True}
