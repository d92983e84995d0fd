import io
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import cv2
import numpy as np
import pytest
from PIL import Image

from facecore import evaluate, holdout, load_dataset
from facecore.data.dataset import Dataset
from facecore.data.face import Face
from facecore.errors import FacecoreError
from facecore.methods import METHODS, fallback_note
from facecore.photos import embedding
from facecore.photos.alignment import Pose
from facecore.photos.framing import framed
from facecore.photos.images import read_photo
from facecore.photos.quality import qualities
from facecore.recognition.recognizer import Recognizer
from tests.samples import assert_same_answers

TRAINING = np.arange(400) % 10 < 7


@pytest.fixture(scope="module")
def fitted(faces):
    return cache(lambda method: Recognizer(method).fit(faces.subset(TRAINING)))


def pasted(*images):
    picture = np.full((600, 400 * len(images) + 300), 150, np.uint8)
    for place, image in enumerate(images):
        left = 200 + 400 * place
        picture[130:466, left : left + 276] = cv2.resize(image, None, fx=3, fy=3)
    return picture


def test_most_test_photos_are_named_and_hardly_any_wrongly(faces, fitted, method):
    least = {"eigenfaces": 65, "fisherfaces": 61, "local": 105}.get(method, 120)
    matches = fitted(method).match(faces.images[~TRAINING])
    named = [
        (m.name, true) for m, true in zip(matches, faces.labels[~TRAINING], strict=True) if m.name
    ]
    assert len(named) >= least
    assert sum(name != true for name, true in named) <= 1
    assert all((match.name is None) == (match.distance >= match.threshold) for match in matches)


def test_test_faces_pasted_in_a_big_picture_are_named(faces, fitted):
    photos = range(7, 400, 20)
    names = [fitted("local").identify(pasted(faces.images[i]))[0].name for i in photos]
    assert np.mean(names == faces.labels[photos]) >= 0.85


def test_each_face_of_a_group_has_its_own_answer_and_box(faces, fitted):
    matches = fitted("local").identify(pasted(faces.images[10], faces.images[60]))
    assert [match.name for match in sorted(matches, key=lambda match: match.box)] == ["s2", "s7"]


@pytest.mark.parametrize("method", ["eigenfaces", "local"])
def test_a_gallery_of_crops_at_another_size_is_asked_about_the_darkest_too(test_data, method):
    crops = load_dataset(test_data / "yale_b/yaleB03", shape=(112, 92))
    recognizer = Recognizer(method).fit(crops.subset(range(5)))
    assert all(recognizer.identify(face.picture) for face in crops.faces)


def test_a_photo_without_a_face_has_no_match(fitted):
    assert fitted("local").identify(np.full((400, 600), 90, np.uint8)) == []


def test_a_training_photo_in_another_format_is_its_own_nearest_neighbour(faces, fitted, method):
    file = io.BytesIO()
    Image.fromarray(faces.images[12]).save(file, "WEBP")
    (match,) = fitted(method).identify(file.getvalue())
    assert (match.name, match.nearest, match.neighbors[0][:2]) == ("s2", "s2", (9, "s2"))
    distances = [neighbor.distance for neighbor in match.neighbors]
    assert distances == sorted(distances)


def test_blanks_and_noise_are_unknown(fitted, method):
    noise = np.random.default_rng(0).integers(0, 256, (112, 92))
    matches = fitted(method).match([noise, *(np.full((112, 92), grey) for grey in (0, 128, 255))])
    assert [match.name for match in matches] == [None] * 4


def test_neighbours_beyond_the_threshold_have_no_vote(faces):
    gallery = faces.subset([0, *range(10, 120)])
    recognizer = Recognizer("eigenfaces", n_neighbors=7).fit(gallery)
    assert recognizer.gallery.predict(recognizer.gallery.points[:1]) != "s1"
    assert recognizer.match(gallery.images[:1])[0].name == "s1"


def test_neighbours_within_the_threshold_outvote_the_nearest(faces):
    images = np.concatenate([faces.images[:200], faces.images[:1] + 1, faces.images[:1] + 2])
    gallery = Dataset(images, [*faces.labels[:200], "twin", "twin"])
    (match,) = Recognizer("eigenfaces", false_accept_rate=0.2).fit(gallery).match(images[:1])
    assert (match.name, match.nearest) == ("twin", "s1")


@pytest.mark.parametrize("photos", [[0], [0, 0], [0, 1], [*range(0, 140, 10)], [*range(10), 10]])
@pytest.mark.parametrize("shaded", [False, True], ids=["bundled", "own"])
def test_tiny_and_uneven_galleries_name_their_own_photos(faces, method, photos, shaded):
    images = (faces.images * np.linspace(1 - 0.8 * shaded, 1, 92)).astype(np.uint8)
    recognizer = Recognizer(method).fit(Dataset(images[photos], faces.labels[photos]))
    own, stranger = recognizer.match(images[[photos[-1], 330]])
    assert (own.name, stranger.name) == (faces.labels[photos[-1]], None)
    assert stranger.nearest in faces.labels[photos]


def test_an_unlabelled_set_of_another_shape_answers_with_file_names(faces, method):
    images = [cv2.resize(image, (64, 64)) for image in faces.images[:50:10]]
    assert Recognizer(method).fit(Dataset(images)).match(images[2:3])[0].name == "photo 3"


def test_another_rate_moves_the_threshold_of_a_copy(fitted):
    recognizer = fitted("local")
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
        fitted("local").match(faces.images[:2, :50])


def test_progress_rises_to_the_end(faces):
    told = []
    Recognizer().fit(faces.subset(range(30)), lambda done, total: told.append(done / total))
    assert told == sorted(told)
    assert told[0] < told[-1] == 1


def test_threads_share_a_read_only_recognizer(faces, fitted):
    recognizer, batches = fitted("local"), np.split(faces.images[:80], 8)
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(recognizer.match, batches))
    for shared, batch in zip(together, batches, strict=True):
        assert_same_answers(shared, recognizer.match(batch))
    with pytest.raises(ValueError, match="read-only"):
        recognizer.gallery.components[0] = 0


def test_the_voters_are_the_nearest_three_below_the_threshold(faces, fitted):
    matches = fitted("eigenfaces").match(faces.images[~TRAINING])
    for match in matches:
        assert match.voters == tuple(n for n in match.neighbors[:3] if n.distance < match.threshold)
    assert {len(match.voters) for match in matches} == {0, 1, 2, 3}
    assert not any(match.voters for match in fitted("local").match(faces.images[:5]))


def test_the_default_is_the_best_method_that_can_run(request):
    assert Recognizer().settings.method == "local"
    assert "FACECORE_MODELS" in fallback_note()
    request.getfixturevalue("yunet")
    assert (Recognizer().settings.method, fallback_note()) == ("hybrid", None)


@pytest.mark.parametrize("photos", [range(400), range(60)], ids=["40 people", "6 people"])
def test_evaluate_scores_the_model_that_fit_builds(faces, method, photos):
    some = faces.subset(photos)
    split = holdout(some, per_person=1)
    recognizer = Recognizer(method, n_neighbors=1).fit(some.subset(split.train))
    nearest = [match.nearest for match in recognizer.match(some.subset(split.test))]
    assert evaluate(some, split, recognizer.settings).predicted.tolist() == nearest


def test_the_network_sees_each_photo_once(faces, yunet, monkeypatch):
    runs, prepared = [], embedding._as_in_training
    monkeypatch.setattr(embedding, "_as_in_training", lambda x: runs.append(x) or prepared(x))
    first, second = (Dataset(faces.images[i : i + 4, :, ::-1], [i] * 4) for i in (0, 10))
    for people in (faces, faces + first, faces + first + second):
        Recognizer().fit(people)
    assert len(runs) == 8


def test_the_bundled_measures_are_what_measuring_gives(faces, yunet):
    kept = faces.faces[::57]
    fresh = [Face.of_crop(face.picture) for face in kept]
    assert np.vecdot(embedding.embeddings(kept), embedding.embeddings(fresh)).min() > 0.99
    np.testing.assert_allclose(qualities(kept), qualities(fresh), rtol=1e-3)


def test_hybrid_is_never_more_lenient_than_the_network(faces, fitted, yunet):
    shaded = Dataset((faces.images[~TRAINING][::6] * np.linspace(0.05, 1, 92)).astype(np.uint8))
    both, alone = (fitted(method).match(shaded) for method in ("hybrid", "network"))
    assert all(a.distance >= b.distance - 1e-5 for a, b in zip(both, alone, strict=True))
    assert both[0].threshold == pytest.approx(alone[0].threshold)


def test_a_gallery_of_tight_boxes_knows_its_people_in_whole_photos(faces, method):
    cuts = [framed(face, Pose(8j, 0.8), (80, 80)) for face in faces.faces[:60]]
    boxes = Dataset(cuts, faces.labels[:60]).subset(TRAINING[:60])
    recognizer = Recognizer(method).fit(boxes)
    nearest = [recognizer.identify(pasted(faces.images[i]))[0].nearest for i in range(7, 60, 10)]
    assert np.mean(nearest == faces.labels[7:60:10]) > 0.8


def test_whole_photos_in_a_dataset_are_aligned_or_refused(test_data, method):
    paths = sorted(test_data.glob("georgia_tech/s0[1-3]/0[1-4].jpg"))
    whole = Dataset([read_photo(path).pixels for path in paths], [x.parent.name for x in paths])
    if METHODS[method].pixels:
        with pytest.raises(FacecoreError, match="whole photos"):
            Recognizer(method).fit(whole)
    else:
        (match,) = Recognizer(method).fit(whole).identify(test_data / "georgia_tech/s02/05.jpg")
        assert match.name == "s02"


def test_one_person_under_two_names_does_not_close_the_door(faces, yunet):
    names = np.where(np.arange(400) < 3, "twin", faces.labels)
    plain, twice = (Recognizer().fit(faces.changed(labels=x)) for x in (faces.labels, names))
    assert twice.threshold == pytest.approx(plain.threshold, rel=0.05)


def test_photos_without_names_teach_nothing(faces):
    named, unnamed = faces.subset(range(100)), Dataset(faces.images[100:130])
    alone, beside = (Recognizer("local").fit(x).gallery for x in (named, named + unnamed))
    same = beside.points[:100]
    assert np.allclose(alone.points @ alone.points.T, same @ same.T, atol=1e-3)


def test_an_array_files_own_values_and_colour_give_the_same_answers(faces, method):
    tenths = [Face.of_crop(image / np.float32(2550), (0, 0.1)) for image in faces.images[:30]]
    small = Dataset.of(tenths, faces.labels[:30]).in_own_values()
    for people in (small, faces.subset(range(30)).at_shape((56, 46), colour=True)):
        recognizer = Recognizer(method).fit(people)
        assert [match.name for match in recognizer.match(people.images[::10])] == ["s1", "s2", "s3"]


def test_a_face_is_described_alike_alone_and_among_many(faces, yunet):
    many = embedding.raw_embeddings([Face.of_crop(image) for image in faces.images[:32]])
    for index in (0, 16, 31):
        alone = embedding.raw_embeddings([Face.of_crop(faces.images[index])])
        np.testing.assert_allclose(many[[index]], alone, atol=1e-3)
