"""Testing a method on photos that it has not learned from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from facecore.arrays import Floats, Progress, silent
from facecore.data.dataset import Dataset
from facecore.data.splits import Split, SplitPlan, holdout
from facecore.errors import FacecoreError
from facecore.evaluation.scores import NO_FACE, Scores, check_testable
from facecore.evaluation.sweep import projections
from facecore.methods import METHODS, Settings
from facecore.methods.eigen import DEFAULT_COMPONENTS
from facecore.methods.features import Seen
from facecore.recognition.gallery import Gallery, enrol
from facecore.recognition.training import Training

TRAINING_COUNTS = (1, 2, 3, 4, 5, 7, 9, 14, 20)


def evaluate(
    faces: Dataset,
    splits: Sequence[Split] | Split | None = None,
    settings: Settings | None = None,
    progress: Progress = silent,
) -> Scores:
    """Rank-1 answers without rejection, from the fit that a Recognizer makes in each split."""
    splits = SplitPlan().splits(faces) if splits is None else splits
    splits = [splits] if isinstance(splits, Split) else splits
    check_testable(faces, splits)
    if len(set(faces.labels[faces.named].tolist())) < 2:
        raise FacecoreError(
            "Accuracy needs photos of two people or more: with one, every answer is right. "
            "Add somebody else."
        )
    if not faces.named.all():  # one without a name may be the very person who is tested
        splits = [x._replace(train=x.train[faces.named[x.train]]) for x in splits]
    parts: list[tuple[ArrayLike, ...]] = []
    progress(0, len(splits))
    fits = _fits(faces, splits, settings or Settings(), progress)
    for number, (split, (gallery, weights)) in enumerate(zip(splits, fits, strict=True)):
        truth, missed = faces.labels[split.test], len(split.faceless)
        if len(truth):
            distances = gallery.to_people(weights)
            own = np.where(truth[:, None] == gallery.people, distances, np.inf).min(axis=1)
            rank = np.where(own < np.inf, (distances < own[:, None]).sum(axis=1) + 1, np.inf)
            parts.append(([number] * len(truth), split.test, truth, gallery.predict(weights), rank))
        if missed:
            photos = -1 - np.arange(missed)
            parts.append(
                ([number] * missed, photos, split.faceless, [NO_FACE] * missed, [np.inf] * missed)
            )
        progress(number + 1, len(splits))
    return Scores(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def by_training_photos(
    faces: Dataset, settings: Settings, seed: int | None = None, progress: Progress = silent
) -> dict[int, float]:
    """Accuracy with 1, 2, 3 ... training photos for each person, tested on the rest."""
    most = np.unique_counts(faces.labels[np.unique(faces.originals)]).counts.max()
    counts = [count for count in TRAINING_COUNTS if count < most]
    splits = [holdout(faces, per_person=count, seed=seed) for count in counts]
    accuracies = evaluate(faces, splits, settings, progress).split_accuracies
    return dict(zip(counts, accuracies.tolist(), strict=True))


def _fits(
    faces: Dataset, splits: Sequence[Split], settings: Settings, progress: Progress
) -> Iterator[tuple[Gallery, Floats]]:
    """For each split, a gallery of its training photos and the weights of its test photos."""
    faces = faces.at_shape(faces.shape, colour=faces.colour)  # from 0 to 255, once for all splits
    if METHODS[settings.method].exact_pca:
        # The splits share one Gram matrix. PCA of the weights that it gives changes nothing more.
        count = (settings.n_components or DEFAULT_COMPONENTS) + settings.skip_components
        plain = replace(settings, standardize=False)
        for split, (train, test, _) in zip(
            splits, projections(faces, splits, count, standardize=settings.standardize), strict=True
        ):
            if settings.skip_components >= max(train.shape[1], 1):
                raise FacecoreError(
                    "That drops every component that these photos have. Drop fewer."
                )
            gallery = enrol(train, faces.labels[split.train], plain)
            yield gallery, gallery.space.project(test)
        return
    told = progress if len(splits) == 1 else silent
    for split in splits:
        gallery = Training(faces.subset(split.train), settings, told).gallery()
        tested = split.test if len(split.test) else split.train[:1]
        yield gallery, gallery.weights(Seen.of(faces.subset(tested), gallery.viewing), told)
