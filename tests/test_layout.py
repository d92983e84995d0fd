import ast
import os
import re
import subprocess
import sys
from inspect import signature
from pathlib import Path

import pytest

import facecore
from facecore.cli import main

PACKAGE = Path(__file__).parents[1] / "facecore"
# Each imports only itself and those before it.
ORDER = [
    *("errors", "limits", "arrays", "threads", "linalg", "data", "photos", "loading", "methods"),
    *("recognition", "evaluation", "explain", "cli", "ui"),
]
# The same within the dashboard. `components` is only the wire to the browser, so state may use it.
UI_ORDER = [
    *("widgets.components", "state", "workspace", "models", "study", "widgets", "sidebar", "views"),
    *("warm_up", "navigation"),
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imported_by(part):
    files = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    return {name for path in files for name in imports(path)}


def test_every_part_of_the_package_has_a_place():
    assert {path.stem for path in PACKAGE.iterdir() if path.name[0] != "_"} == set(ORDER)


@pytest.mark.parametrize("part", ORDER)
def test_a_folder_imports_only_those_before_it(part):
    used = {name.split(".")[1] for name in imported_by(part) if name.startswith("facecore.")}
    assert used <= set(ORDER[: ORDER.index(part) + 1])


def ui_place(name):
    name = f"{name.removeprefix('facecore.ui.')}."
    return next(at for at, part in enumerate(UI_ORDER) if name.startswith(f"{part}."))


def test_a_part_of_the_dashboard_imports_only_those_before_it():
    for path in PACKAGE.glob("ui/**/[!_]*.py"):
        own = ui_place(".".join(path.relative_to(PACKAGE / "ui").with_suffix("").parts))
        used = [name for name in imports(path) if name.startswith("facecore.ui.")]
        assert [name for name in used if ui_place(name) > own] == [], path


def test_importing_the_dashboard_starts_no_thread(tmp_path):
    program = "import threading; threading.Thread.start = None; import facecore.ui.navigation"
    environment = os.environ | {"FACECORE_DATASET": str(tmp_path)}
    assert subprocess.run([sys.executable, "-c", program], env=environment).returncode == 0


def test_only_the_dashboard_imports_streamlit():
    users = [p for p in ORDER if any(name.startswith("streamlit") for name in imported_by(p))]
    assert users == ["ui"]


def test_the_public_names_are_listed():
    assert {"Dataset", "Eigenfaces", "Recognizer", "load_dataset"} <= set(dir(facecore))
    assert all(getattr(facecore, name) for name in facecore.__all__)


def test_the_reference_lists_every_argument_and_option():
    public = [getattr(facecore, name) for name in facecore.__all__ if name != "FacecoreError"]
    names = {name for each in public for name in [each.__name__, *signature(each).parameters]}
    for command in main.commands.values():
        names |= {
            f"facecore {command.name}",
            *(option for p in command.params for option in p.opts if option[0] == "-"),
        }
    manual = (PACKAGE.parent / "docs/reference.md").read_text("utf-8")
    assert [name for name in names if name not in manual] == []


def test_the_reference_lists_every_field_and_method():
    faces = facecore.load_dataset().subset(range(30))
    split, settings = facecore.holdout(faces), facecore.Settings("eigenfaces")
    recognizer = facecore.Recognizer("eigenfaces").fit(faces)
    (match,) = recognizer.match(faces.images[:1])
    scores = facecore.evaluate(faces, split, settings)
    names = set()
    for each in faces, split, settings, recognizer, match, match.neighbors[0], scores:
        for name in {name for name in dir(each) if name[0] != "_"} - set(dir(tuple)):
            member = getattr(each, name)
            names |= {name, *(signature(member).parameters if callable(member) else ())}
    manual = (PACKAGE.parent / "docs/reference.md").read_text("utf-8")
    assert names - set(re.findall(r"\w+", " ".join(re.findall("`([^`\n]+)`", manual)))) == set()


def test_the_manuals_example_runs(capsys):
    manual = (PACKAGE.parent / "docs/reference.md").read_text("utf-8")
    exec(manual.partition("```python")[2].partition("```")[0])
    accuracy, name = capsys.readouterr().out.split()
    assert (float(accuracy) > 0.9, name) == (True, "s2")
