"""A method, a gallery and a threshold: from a photo to a name, or to "unknown"."""

from collections.abc import Iterator, Sequence, Sized
from copy import copy
from dataclasses import asdict, dataclass, replace
from os import PathLike
from typing import Any, BinaryIO, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from facecore.arrays import Floats, Progress, Shape, silent
from facecore.data.dataset import Dataset
from facecore.data.face import BYTE_SPAN, KEPT_SHAPE, WIDTH, Box, Face
from facecore.errors import FacecoreError
from facecore.linalg.neighbors import nearest, vote
from facecore.methods import Settings, default_method
from facecore.methods.features import Seen
from facecore.photos.cropping import Framing, find_faces, may_be_crop
from facecore.photos.framing import STANDARD
from facecore.photos.images import Photo, Source, read_photo
from facecore.recognition import model_file
from facecore.recognition.calibration import (
    DEFAULT_RATE,
    checked_rate,
    stranger_distances,
    threshold_at,
)
from facecore.recognition.gallery import Gallery, blocks
from facecore.recognition.training import Training

WIDEST_FRAME = 1.4 * KEPT_SHAPE[1] / WIDTH  # beyond it, a face that was found is mostly padding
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

    method : by default the best that can run here.
    false_accept_rate : the share of strangers' photos that may get a name.
    settings : the other fields of `Settings`.
    """

    def __init__(
        self, method: str | None = None, *, false_accept_rate: float = DEFAULT_RATE, **settings: Any
    ) -> None:
        self.false_accept_rate = checked_rate(false_accept_rate)
        self.settings = Settings(default_method() if method is None else method, **settings)
        self._fitted: model_file.Model | None = None

    def fit(self, dataset: Dataset, progress: Progress = silent) -> Self:
        """Enrol everybody and calibrate the threshold. Progress is told in percent."""
        if not isinstance(dataset, Dataset):
            raise FacecoreError("Fit on a Dataset: load_dataset(path) or Dataset(images, labels).")
        training = Training(dataset, self.settings, _part(progress, 0, 70))
        if training.viewing.frame and abs(training.viewing.frame.step) > WIDEST_FRAME:
            raise FacecoreError(
                "These are whole photos, and this method compares face crops. Let `load_dataset` "
                "find the faces in them, or use the default method."
            )
        gallery = training.gallery()
        progress(80, 100)
        strangers = stranger_distances(training, _part(progress, 80, 99))
        sizes = {face.ready_made and face.shape for face in dataset.faces}
        self._fitted = model_file.Model(
            gallery, dataset.shape, sizes == {dataset.shape}, dataset.span, strangers
        )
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
        model, photo = self._model, photo if isinstance(photo, Photo) else read_photo(photo)
        one_of_the_set = model.ready_made and photo.pixels.shape == model.shape
        if framing == "auto" and one_of_the_set and np.ptp(photo.pixels):
            framing = "crop"
        faces = find_faces(photo, framing)
        of_crops = model.ready_made or self.gallery.viewing.frame is not None
        if not faces and framing == "auto" and of_crops and may_be_crop(photo):
            faces = find_faces(photo, "crop")
        matches = self.match(faces)
        return [replace(match, box=face.box) for match, face in zip(matches, faces, strict=True)]

    def match(
        self, crops: ArrayLike | Sequence[Face] | Dataset, progress: Progress = silent
    ) -> list[Match]:
        """One match for each face of a Dataset, each Face, or each crop of the gallery's shape."""
        gallery = self.gallery
        if isinstance(crops, Sized) and not len(crops):
            return []
        weights = gallery.weights(self._seen(crops), progress)
        return [match for block in blocks(weights) for match in self._matches(block)]

    def save(self, path: str | PathLike[str] | BinaryIO) -> None:
        model_file.write(path, self._model, self.false_accept_rate)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        model, rate = model_file.read(path)
        if file := model.gallery.method.file:
            file.required()
        recognizer = cls(false_accept_rate=rate, **asdict(model.gallery.settings))
        recognizer._fitted = model
        return recognizer

    @property
    def _model(self) -> model_file.Model:
        if self._fitted is None:
            raise FacecoreError("The recognizer knows nobody yet. Call `fit` or `load` first.")
        return self._fitted

    def _seen(self, crops: Any) -> Seen:
        model, viewing = self._model, self.gallery.viewing
        if isinstance(crops, Dataset):
            return Seen.of(crops, viewing)
        if isinstance(crops, Sequence) and isinstance(crops[0], Face):
            return Seen(crops, viewing)
        faces = _records(crops, model.span)
        if (shape := faces[0].shape) != model.shape:
            raise FacecoreError(
                f"The crops have shape {shape} and the gallery's have {model.shape}. "
                "Resize them, or use `identify`."
            )
        # Aligned crops are as a method of pixels wants them, whatever the gallery's frame.
        as_they_are = viewing._replace(frame=STANDARD) if self.gallery.method.pixels else viewing
        return Seen(faces, as_they_are)

    def _matches(self, weights: Floats) -> Iterator[Match]:
        gallery, threshold = self.gallery, self.threshold
        to_people, to_photos = gallery.to_people(weights), gallery.to_photos(weights)
        seats = self.settings.n_neighbors if gallery.method.votes else 0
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


def _records(crops: Any, span: tuple[float, float]) -> Sequence[Face]:
    """Crops on the scale of the gallery's own images."""
    if span != BYTE_SPAN:
        return [Face.of_crop(crop, span) for crop in np.asarray(crops, np.float32)]
    grey = Dataset(crops)  # which checks them
    if np.ndim(crops) == 3:
        return grey.faces
    colours = [Dataset(channel).images for channel in np.moveaxis(np.asarray(crops), -1, 0)]
    return [Face.of_crop(crop) for crop in np.stack(colours, axis=-1)]


def _part(progress: Progress, first: int, last: int) -> Progress:
    return lambda done, total: progress(first + (last - first) * done // total, 100)
