"""The button that gives every figure for the current settings as one page."""

from facecore.arrays import Progress
from facecore.explain import TAUGHT
from facecore.methods import usable_methods
from facecore.ui.views import accuracy
from facecore.ui.widgets import components
from facecore.ui.workspace import Workspace


def button(workspace: Workspace) -> None:
    def build() -> bytes:
        from facecore.explain.report import Report  # it loads Matplotlib

        settings, methods = accuracy.study(workspace).settings(TAUGHT), usable_methods()
        report = Report(
            workspace.selection.name, workspace.faces, workspace.plan, settings, methods
        )

        def write(progress: Progress) -> bytes:
            return report.files(progress)["index.html"]

        return workspace.work("Writing the report", (settings, *methods), write)

    components.download("The whole report", "report.html", build)
