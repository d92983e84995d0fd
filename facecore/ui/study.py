"""The evaluations of a workspace, each run once."""

from dataclasses import dataclass, replace

from facecore.arrays import Floats, Progress
from facecore.data.splits import SplitPlan
from facecore.errors import FacecoreError
from facecore.evaluation.closed_set import evaluate
from facecore.evaluation.exercises import lda_sweep
from facecore.evaluation.scores import Scores
from facecore.evaluation.sweep import sweep
from facecore.explain import MOST_NEIGHBOURS, wording
from facecore.methods import METHODS, Settings
from facecore.ui import models
from facecore.ui.workspace import Workspace


@dataclass(frozen=True)
class Study:
    workspace: Workspace
    neighbors: int
    metric: str
    skip: int

    @property
    def tested(self) -> int:
        split = self.workspace.split()
        return len(split.test) + len(split.faceless)

    def settings(self, method: str) -> Settings:
        return models.settings(self.workspace, method, self.neighbors, self.metric, self.skip)

    def quoted(self, method: str, plan: SplitPlan | None = None) -> Settings:
        """With no more components than the training photos have, after the dropped ones."""
        settings = self.settings(method)
        if not settings.n_components:
            return settings
        left = max(self._rank(plan or self.workspace.plan) - self.skip, 1)
        return replace(settings, n_components=min(settings.n_components, left))

    def about(self, method: str, plan: SplitPlan | None = None, **varied: object) -> str:
        return self.workspace.about(wording.method(self.quoted(method, plan), **varied), plan)

    def scores(self, method: str, plan: SplitPlan | None = None) -> Scores:
        workspace, settings = self.workspace, self.settings(method)
        faces, chosen = workspace.faces, plan or workspace.plan
        return workspace.work(
            f"Testing: {METHODS[method].title}",
            (settings, chosen),
            lambda progress: evaluate(faces, chosen.splits(faces), settings, progress),
        )

    def grid(self) -> Floats:
        """The accuracy of eigenfaces, (components, neighbours)."""
        workspace, split = self.workspace, self.workspace.split()

        def compute(progress: Progress) -> Floats:
            train, test = (self._weights()[side] for side in (split.train, split.test))
            return sweep(
                workspace.faces, split, train, test, MOST_NEIGHBOURS, self.metric, progress
            )

        key = self.metric, self.skip, models.fitted_count(workspace)
        return workspace.work("Trying every setting", key, compute)

    def lda_grid(self) -> Floats:
        """The same for the Fisherfaces within the components in use."""
        workspace = self.workspace

        def compute(progress: Progress) -> Floats:
            weights = self._weights()[:, : workspace.components]
            return lda_sweep(
                workspace.faces, workspace.split(), weights, MOST_NEIGHBOURS, self.metric, progress
            )

        key = self.metric, self.skip, workspace.components
        return workspace.work("Trying every number of Fisherfaces", key, compute)

    def _rank(self, plan: SplitPlan) -> int:
        if plan.folds or plan.leave_one_out:  # which train on other numbers of photos
            return self.workspace.most_components_in(plan)
        return models.rank(self.workspace)

    def _weights(self) -> Floats:
        if self.skip >= models.face_space(self.workspace).n_components_:
            raise FacecoreError("That drops every component that these photos have. Drop fewer.")
        return models.weights(self.workspace)[:, self.skip :]
