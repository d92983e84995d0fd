"""The button that gives every figure for the current settings as one page."""

import math

from facecore.arrays import Progress
from facecore.explain import TAUGHT
from facecore.methods import METHODS, usable_methods
from facecore.ui.state.view import within
from facecore.ui.views import accuracy
from facecore.ui.widgets import components, controls
from facecore.ui.workspace import Workspace


def button(workspace: Workspace) -> None:
    def build() -> bytes:
        from facecore.explain.report import Report, Typed  # it loads Matplotlib

        settings, methods = accuracy.study(workspace).settings(TAUGHT), usable_methods()
        view = controls.view()
        of_eigenfaces = view.get("method", "", str.casefold) == METHODS[TAUGHT].title.casefold()
        typed = Typed(
            controls.typed_counts("counts", 0),
            controls.typed_counts("at", 1),
            view.get("members", 0, within(1, math.inf)),
            controls.threshold() if of_eigenfaces else 0,
        )
        name = workspace.selection.name
        report = Report(name, workspace.faces, workspace.plan, settings, methods, typed)

        def write(progress: Progress) -> bytes:
            return report.files(progress)["index.html"]

        return workspace.work("Writing the report", (settings, typed, *methods), write)

    components.download("The whole report", "report.html", build)
