"""What the next pages need, made while the first visitor reads the first."""

from importlib import import_module

from facecore.data.bundled import bundled
from facecore.data.splits import DEFAULT_RATIO, SplitPlan
from facecore.methods import Settings, usable_methods
from facecore.methods.eigen import DEFAULT_COMPONENTS
from facecore.photos.cropping import find_faces
from facecore.photos.images import Photo
from facecore.ui import models
from facecore.ui.state import served_faces
from facecore.ui.state.visitor import Visitor
from facecore.ui.study import Study
from facecore.ui.workspace import Selection, Workspace

SLOW_IMPORTS = [
    "facecore.methods.estimators.eigenfaces",
    "plotly.graph_objects",
    "pandas",
    "pyarrow",
    "scipy.cluster.hierarchy",
]


def warm_up() -> None:
    if not served_faces.PATH:  # a host's own set may take minutes
        _fit_ahead()
    for module in SLOW_IMPORTS:
        import_module(module)
    find_faces(Photo(bundled().images[0]), framing="detect")
    find_faces(Photo(bundled().images[0]))


def _fit_ahead() -> None:
    """Into the public cache, with the settings that every visitor starts from."""
    selection, plan = Selection(None, bundled()), SplitPlan(DEFAULT_RATIO)
    workspace = Workspace(selection, plan, False, DEFAULT_COMPONENTS, Visitor(), None)
    models.weights(workspace)
    models.mean_errors(workspace)
    for method in reversed(usable_methods(wait=False)):
        models.recognizer(workspace, models.settings(workspace, method))
    Study(workspace, Settings.n_neighbors, Settings.metric, 0).grid()
