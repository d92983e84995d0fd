import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "facecore"


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_only_the_dashboard_imports_streamlit_or_its_parts():
    users = {
        path.relative_to(PACKAGE).parts[0]
        for path in PACKAGE.rglob("*.py")
        if any(name.startswith(("streamlit", "facecore.ui")) for name in imports(path))
    }
    assert users == {"ui"}


def test_the_manuals_example_runs(capsys):
    manual = (PACKAGE.parent / "docs/reference.md").read_text("utf-8")
    exec(manual.partition("```python")[2].partition("```")[0])
    accuracy, name = capsys.readouterr().out.split()
    assert (float(accuracy) > 0.9, name) == (True, "s2")
