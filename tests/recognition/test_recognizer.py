import io
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image

from facecore.data.dataset import Dataset
from facecore.errors import FacecoreError
from facecore.methods import METHODS
from facecore.recognition.recognizer import Recognizer
from tests.samples import assert_same_answers

TRAINING = np.arange(400) % 10 < 7
every_method = pytest.mark.parametrize("method", METHODS)


@pytest.fixture(scope="module")
def fitted(faces):
    return {method: Recognizer(method).fit(faces.subset(TRAINING)) for method in METHODS}


def pasted(*images):
    picture = np.full((600, 400 * len(images) + 300), 150, np.uint8)
    for place, image in enumerate(images):
        left = 200 + 400 * place
        picture[130:466, left : left + 276] = cv2.resize(image, None, fx=3, fy=3)
    return picture


@pytest.mark.parametrize(
    ("method", "least"), [("eigenfaces", 61), ("fisherfaces", 61), ("local", 105)]
)
def test_most_test_photos_are_named_and_hardly_any_wrongly(faces, fitted, method, least):
    matches = fitted[method].match(faces.images[~TRAINING])
    named = [
        (m.name, true) for m, true in zip(matches, faces.labels[~TRAINING], strict=True) if m.name
    ]
    assert len(named) >= least
    assert sum(name != true for name, true in named) <= 1
    assert all((match.name is None) == (match.distance >= match.threshold) for match in matches)


def test_test_faces_pasted_in_a_big_picture_are_named(faces, fitted):
    photos = range(7, 400, 20)
    names = [fitted["local"].identify(pasted(faces.images[i]))[0].name for i in photos]
    assert np.mean(names == faces.labels[photos]) >= 0.85


def test_each_face_of_a_group_has_its_own_answer_and_box(faces, fitted):
    matches = fitted["local"].identify(pasted(faces.images[10], faces.images[60]))
    assert [match.name for match in sorted(matches, key=lambda match: match.box)] == ["s2", "s7"]


def test_a_photo_without_a_face_has_no_match(fitted):
    assert fitted["local"].identify(np.full((400, 600), 90, np.uint8)) == []


@every_method
def test_a_training_photo_in_another_format_is_its_own_nearest_neighbour(faces, fitted, method):
    file = io.BytesIO()
    Image.fromarray(faces.images[12]).save(file, "WEBP")
    (match,) = fitted[method].identify(file.getvalue())
    assert (match.name, match.nearest, match.neighbors[0][:2]) == ("s2", "s2", (9, "s2"))
    distances = [neighbor.distance for neighbor in match.neighbors]
    assert distances == sorted(distances)


@every_method
def test_blanks_and_noise_are_unknown(fitted, method):
    noise = np.random.default_rng(0).integers(0, 256, (112, 92))
    matches = fitted[method].match([noise, *(np.full((112, 92), grey) for grey in (0, 128, 255))])
    assert [match.name for match in matches] == [None] * 4


def test_neighbours_beyond_the_threshold_have_no_vote(faces):
    gallery = faces.subset([0, *range(10, 120)])
    recognizer = Recognizer("eigenfaces", n_neighbors=7).fit(gallery)
    assert recognizer.gallery.predict(gallery.vectors[:1]) != "s1"
    assert recognizer.match(gallery.images[:1])[0].name == "s1"


def test_neighbours_within_the_threshold_outvote_the_nearest(faces):
    images = np.concatenate([faces.images[:200], faces.images[:1] + 1, faces.images[:1] + 2])
    gallery = Dataset(images, [*faces.labels[:200], "twin", "twin"])
    (match,) = Recognizer("eigenfaces", false_accept_rate=0.2).fit(gallery).match(images[:1])
    assert (match.name, match.nearest) == ("twin", "s1")


@every_method
@pytest.mark.parametrize("photos", [[0], [0, 0], [0, 1], range(0, 140, 10), [*range(10), 10]])
@pytest.mark.parametrize("upside_down", [False, True], ids=["bundled", "own"])
def test_tiny_and_uneven_galleries_name_their_own_photos(faces, method, photos, upside_down):
    images = faces.images[:, ::-1] if upside_down else faces.images
    recognizer = Recognizer(method).fit(Dataset(images[photos], faces.labels[photos]))
    own, stranger = recognizer.match(images[[photos[-1], 330]])
    assert (own.name, stranger.name) == (faces.labels[photos[-1]], None)
    assert stranger.nearest in faces.labels[photos]


@every_method
def test_an_unlabelled_set_of_another_shape_answers_with_file_names(faces, method):
    images = [cv2.resize(image, (64, 64)) for image in faces.images[:50:10]]
    assert Recognizer(method).fit(Dataset(images)).match(images[2:3])[0].name == "photo 3"


def test_another_rate_moves_the_threshold_of_a_copy(fitted):
    recognizer = fitted["local"]
    strict, lax = recognizer.at_rate(0.001), recognizer.at_rate(0.1)
    assert strict.threshold < recognizer.threshold < lax.threshold
    assert lax.gallery is recognizer.gallery


@pytest.mark.parametrize("rate", [0, 1, 5, -0.1, float("nan"), "1%", None])
def test_impossible_rates_are_refused(rate):
    with pytest.raises(FacecoreError, match="between 0 and 1"):
        Recognizer(false_accept_rate=rate)


def test_misuse_is_explained(faces, fitted):
    with pytest.raises(FacecoreError, match="knows nobody"):
        Recognizer().match(faces.images[:1])
    with pytest.raises(FacecoreError, match="Fit on a Dataset"):
        Recognizer().fit(faces.images)
    with pytest.raises(FacecoreError, match="Resize"):
        fitted["local"].match(faces.images[:2, :50])


def test_progress_rises_to_the_end(faces):
    told = []
    Recognizer().fit(faces.subset(range(30)), lambda done, total: told.append(done / total))
    assert told == sorted(told)
    assert told[0] < told[-1] == 1


def test_threads_share_a_read_only_recognizer(faces, fitted):
    recognizer, batches = fitted["local"], np.split(faces.images[:80], 8)
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(recognizer.match, batches))
    for shared, batch in zip(together, batches, strict=True):
        assert_same_answers(shared, recognizer.match(batch))
    with pytest.raises(ValueError, match="read-only"):
        recognizer.gallery.components[0] = 0


def test_the_voters_are_the_nearest_three_below_the_threshold(faces, fitted):
    matches = fitted["eigenfaces"].match(faces.images[~TRAINING])
    for match in matches:
        assert match.voters == tuple(n for n in match.neighbors[:3] if n.distance < match.threshold)
    assert {len(match.voters) for match in matches} == {0, 1, 2, 3}
    assert not any(match.voters for match in fitted["local"].match(faces.images[:5]))
