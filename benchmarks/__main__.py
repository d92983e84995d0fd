"""Measure and write the docs' tables: `python -m benchmarks [TABLE]...`, by default all of them."""

import sys
from importlib import import_module

from benchmarks.protocols import using
from benchmarks.timing import publish

# Each table's page in the docs, and the module that has a function <table>_table.
TABLES = {
    "peers": ("speed.md", "peers"),
    "arrays": ("speed.md", "array_file"),
    "waits": ("speed.md", "pages"),
    "pages": ("speed.md", "pages"),
    "scale": ("speed.md", "scale"),
    "crowd": ("hosting.md", "crowd"),
    "detection": ("photos.md", "detection"),
    "accuracy": ("recognition.md", "accuracy"),
    "named": ("recognition.md", "named"),
    "strangers": ("recognition.md", "strangers"),
    "grouping": ("recognition.md", "grouping"),
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(TABLES):
        sys.exit(f"There is no table {', '.join(unknown)}. Choose from {', '.join(TABLES)}.")
    for name in sys.argv[1:] or TABLES:
        page, module = TABLES[name]
        with using("YuNet"):
            publish(page, name, getattr(import_module(f"benchmarks.{module}"), f"{name}_table")())
