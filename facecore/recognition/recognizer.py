"""A method, a gallery and a threshold: from a photo to a name, or to "unknown"."""

from collections.abc import Iterator, Sized
from copy import copy
from dataclasses import asdict, dataclass, replace
from os import PathLike
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from facecore.arrays import Pixels, Progress, Shape, silent
from facecore.data.dataset import Dataset
from facecore.errors import FacecoreError
from facecore.linalg.neighbors import nearest, vote
from facecore.methods import Settings
from facecore.methods.features import describe
from facecore.photos.cropping import Box, Framing, find_faces
from facecore.photos.images import Photo, Source, read_photo
from facecore.recognition import model_file
from facecore.recognition.calibration import checked_rate, stranger_distances, threshold_at
from facecore.recognition.gallery import BLOCK, Gallery, enrol
from facecore.recognition.reference_people import NO_COPY, background_for, bundled_originals

NEIGHBORS_SHOWN = 5


class Neighbor(NamedTuple):
    """A known photo near the query."""

    index: int  # type: ignore[assignment]  # into the data set that was fitted
    name: str
    distance: float


@dataclass(frozen=True)
class Match:
    """The answer for one face.

    name : None for an unknown face, whose `distance` is not below the `threshold`.
    nearest : the closest person, however far, at `distance`.
    box : where the face is in the photo; None for a crop that was given as one.
    neighbors : the nearest known photos, nearest first.
    voters : those of them that voted; none for a method without a vote.
    """

    name: str | None
    nearest: str
    distance: float
    threshold: float
    box: Box | None
    neighbors: tuple[Neighbor, ...]
    voters: tuple[Neighbor, ...]


class Recognizer:
    """Learns people from a Dataset and names them in new photos. Once fitted, threads may share it.

    false_accept_rate : the share of strangers' photos that may get a name.
    The other arguments are those of `Settings`.
    """

    def __init__(
        self,
        method: str = Settings.method,
        *,
        false_accept_rate: float = 0.01,
        n_components: int | None = Settings.n_components,
        n_neighbors: int = Settings.n_neighbors,
        metric: str = Settings.metric,
        skip_components: int = Settings.skip_components,
        standardize: bool = Settings.standardize,
    ) -> None:
        self.settings = Settings(
            method, n_components, n_neighbors, metric, skip_components, standardize
        )
        self.false_accept_rate = checked_rate(false_accept_rate)
        self._fitted: model_file.Model | None = None

    def fit(self, dataset: Dataset, progress: Progress = silent) -> Self:
        """Enrol everybody and calibrate the threshold. Progress is told in percent."""
        if not isinstance(dataset, Dataset):
            raise FacecoreError("Fit on a Dataset: load_dataset(path) or Dataset(images, labels).")
        features = describe(dataset.images, self.settings, _part(progress, 0, 30))
        originals = bundled_originals(dataset)
        background = background_for(dataset, originals, self.settings)
        gallery = enrol(features, dataset.labels, self.settings, background)
        progress(70, 100)
        strangers = stranger_distances(
            features,
            gallery.person,
            originals != NO_COPY,
            self.settings,
            background,
            _part(progress, 70, 99),
        )
        self._fitted = model_file.Model(gallery, dataset.shape, strangers)
        progress(100, 100)
        return self

    @property
    def gallery(self) -> Gallery:
        return self._model.gallery

    @property
    def shape(self) -> Shape:
        """The height and width of the crops that it compares."""
        return self._model.shape

    @property
    def threshold(self) -> float:
        """The distance below which a face gets a name."""
        return threshold_at(self._model.strangers, self.false_accept_rate)

    def at_rate(self, false_accept_rate: float) -> Self:
        """A copy that shares the gallery and has the threshold for another rate."""
        other = copy(self)
        other.false_accept_rate = checked_rate(false_accept_rate)
        return other

    def identify(self, photo: Source | Photo, framing: Framing = "auto") -> list[Match]:
        """One match for each face in a photo, which is anything that `read_photo` reads."""
        shape = self.shape
        faces = find_faces(photo if isinstance(photo, Photo) else read_photo(photo), framing)
        matches = self.match([face.image(shape) for face in faces])
        return [replace(match, box=face.box) for match, face in zip(matches, faces, strict=True)]

    def match(self, crops: ArrayLike) -> list[Match]:
        """One match for each aligned face, (faces, height, width)."""
        shape = self.shape
        if isinstance(crops, Sized) and not len(crops):
            return []
        images = Dataset(crops).images
        if images.shape[1:] != shape:
            raise FacecoreError(
                f"The crops have shape {images.shape[1:]} and the gallery's have {shape}. "
                "Resize them, or use `identify`."
            )
        blocks = np.array_split(images, 1 + len(images) // BLOCK)
        return [match for block in blocks for match in self._matches(block)]

    def save(self, path: str | PathLike[str]) -> None:
        model_file.write(path, self._model, self.false_accept_rate)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        model, rate = model_file.read(path)
        recognizer = cls(false_accept_rate=rate, **asdict(model.gallery.settings))
        recognizer._fitted = model
        return recognizer

    @property
    def _model(self) -> model_file.Model:
        if self._fitted is None:
            raise FacecoreError("The recognizer knows nobody yet. Call `fit` or `load` first.")
        return self._fitted

    def _matches(self, images: Pixels) -> Iterator[Match]:
        gallery, threshold = self.gallery, self.threshold
        weights = gallery.space.project(describe(images, self.settings))
        to_people, to_photos = gallery.to_people(weights), gallery.to_photos(weights)
        seats = self.settings.n_neighbors if gallery.votes else 0
        closest_photos = nearest(to_photos, max(seats, NEIGHBORS_SHOWN)).tolist()
        for by_person, by_photo, photos in zip(to_people, to_photos, closest_photos, strict=True):
            neighbors = tuple(
                Neighbor(i, str(gallery.labels[i]), float(by_photo[i])) for i in photos
            )
            winner = closest = int(by_person.argmin())
            if voters := tuple(one for one in neighbors[:seats] if one.distance < threshold):
                winner = int(vote(gallery.person[[one.index for one in voters]]))
            distance = float(by_person[closest])
            name = str(gallery.people[winner]) if distance < threshold else None
            yield Match(
                name, str(gallery.people[closest]), distance, threshold, None, neighbors, voters
            )


def _part(progress: Progress, first: int, last: int) -> Progress:
    return lambda done, total: progress(first + (last - first) * done // total, 100)
