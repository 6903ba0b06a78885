"""The docs' examples work, and imports run one way."""

import ast
import doctest
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from gd_core.lab.links import open_link

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_api_examples_run():
    blocks = re.findall(
        r"```pycon\n(.*?)```", (ROOT / "docs/python-api.md").read_text("utf-8"), re.S
    )
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "python-api.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 10
    assert failed == 0


def test_the_documented_links_open():
    links = re.findall(
        r"/\w+\?(?:example|x)=[^\s`]+", " ".join(doc.read_text("utf-8") for doc in DOCS)
    )
    assert links
    for link in links:
        assert open_link(dict(parse_qsl(urlsplit(link).query))).notes == ()


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_the_docs_point_at_files_that_exist(doc):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)", doc.read_text("utf-8"))
    assert [target for target in targets if not (doc.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [("gd_core", r"streamlit|altair|gd_ui"), ("gd_ui/charts", r"streamlit|gd_ui(?!\.charts)")],
)
def test_imports_run_one_way(folder, forbidden):
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", None) or node.names[0].name
                assert not re.match(forbidden, module), file
