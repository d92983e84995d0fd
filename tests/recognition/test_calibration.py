import cv2
import numpy as np
import pytest

from benchmarks import protocols
from facecore.data.dataset import Dataset
from facecore.data.face import resized
from facecore.methods import Settings
from facecore.photos.embedding import embeddings
from facecore.recognition.calibration import threshold_at
from facecore.recognition.recognizer import Recognizer
from facecore.recognition.reference_people import NO_COPY, bundled_originals
from facecore.recognition.training import Training

RANK, PERSON = np.arange(400) % 10, np.arange(400) // 10


@pytest.fixture(scope="module")
def georgia_tech(test_data):
    return protocols.georgia_tech("built-in")


@pytest.fixture(scope="module")
def yale(test_data):
    return protocols.yale_b()


@pytest.mark.parametrize("rate", [1e-5, 0.001, 0.01, 0.2, 0.6])
def test_the_threshold_finds_the_quantile_of_a_power_law_beyond_its_sample(rate):
    strangers = ((np.arange(500) + 0.5) / 500) ** (1 / 8)
    assert threshold_at(strangers, rate) == pytest.approx(rate ** (1 / 8), rel=0.01)


def test_one_photo_under_two_names_does_not_close_the_door():
    strangers = np.linspace(0.4, 1, 100)
    assert threshold_at(np.append(1e-7, strangers), 0.01) == threshold_at(strangers, 0.01)


def test_without_strangers_nobody_is_named(faces):
    assert threshold_at(np.empty(0), 0.5) == 0
    everybody_as_one = Dataset(faces.images[::10], ["all"] * 40)
    assert Recognizer().fit(everybody_as_one).match(faces.images[:1])[0].name is None


def test_people_left_out_of_the_bundled_set_are_unknown(faces, method):
    named = []
    for absent in (third == PERSON % 3 for third in range(3)):
        recognizer = Recognizer(method).fit(faces.subset(~absent & (RANK < 7)))
        named += [match.name is not None for match in recognizer.match(faces.subset(absent))]
    assert np.mean(named) <= 0.03  # one pair of look-alikes can make 2.5%


@pytest.mark.parametrize("method", ["fisherfaces", "local"])
def test_a_room_unlike_the_bundled_one_does_not_let_everybody_in(yale, method):
    member = yale.labels == yale.labels[-1]
    recognizer = Recognizer(method).fit(yale.subset(np.flatnonzero(member)[:7]))
    matches = recognizer.match(yale.subset(np.flatnonzero(~member)[::3]))
    assert np.mean([match.name is not None for match in matches]) <= 0.03


@pytest.mark.parametrize(("size", "added"), [(1, False), (3, True), (10, False)])
def test_strangers_in_the_same_room(faces, georgia_tech, size, added):
    people, first = list(georgia_tech.people), protocols.ranks(georgia_tech) < 5
    others, wrong, right = georgia_tech.subset(~first), [], []
    for start in (1, 8, 14):
        members = people[start : start + size]
        gallery = georgia_tech.subset(first & np.isin(georgia_tech.labels, members))
        if added:
            gallery += faces.changed(labels=np.char.add("AT&T ", faces.labels))
        for match, truth in zip(
            Recognizer().fit(gallery).match(others), others.labels, strict=True
        ):
            right += [match.name == truth] * (truth in members)
            wrong += [match.name is not None] * (truth not in members)
    assert np.mean(wrong) <= 0.02
    assert np.mean(right) >= 0.5


SPOILED = {
    "shaded": lambda image: image * np.linspace(0.05, 1, 92),
    "hazy": lambda image: image / 4 + 120,
    "out of focus": lambda image: cv2.GaussianBlur(image, (0, 0), 3),
    "smeared": lambda image: cv2.blur(image, (10, 10)),
    "shaken": lambda image: cv2.blur(image, (1, 12)),
}


@pytest.fixture(scope="module", params=SPOILED)
def poor(georgia_tech, request):
    images = [*map(SPOILED[request.param], georgia_tech.images[::3])]
    return Dataset(np.array(images, np.uint8), georgia_tech.labels[::3])


def test_one_person_in_poor_photos_does_not_let_everybody_in(poor, method):
    named = []
    for member in (poor.labels == name for name in [*poor.people][1::10]):
        matches = Recognizer(method).fit(poor.subset(member)).match(poor.subset(~member))
        named += [match.name is not None for match in matches]
    assert np.mean(named) <= 0.04


def test_a_few_reference_people_do_not_shut_a_class_out(test_data):
    news = protocols.lfw()
    first = news.subset(protocols.ranks(news) == 0)
    few, enough = (Recognizer("local").fit(first.subset(np.arange(n))).threshold for n in (32, 42))
    assert few == pytest.approx(enough, rel=0.25)


@pytest.mark.parametrize(
    "change",
    [
        lambda image: image,
        lambda image: cv2.resize(image, (64, 64)),
        lambda image: resized(image, (64, 64)),
        lambda image: cv2.imdecode(cv2.imencode(".jpg", image)[1], cv2.IMREAD_GRAYSCALE),
    ],
)
def test_copies_of_bundled_photos_are_recognised(faces, change):
    photos = np.arange(3, 400, 17)
    copies = Dataset([change(image) for image in faces.images[photos]])
    assert bundled_originals(copies).tolist() == photos.tolist()


def test_other_faces_are_not_taken_for_copies(georgia_tech):
    assert (bundled_originals(georgia_tech) == NO_COPY).all()


def test_no_member_serves_as_a_reference_person(faces, yunet):
    members = Dataset(faces.images[[0, 55]], ["Ann", "Bob"])
    reference = Training(members, Settings("network")).reference
    others = embeddings(faces.subset(~np.isin(PERSON, [0, 5]) & (RANK < 5)).faces)
    assert np.allclose(reference.features[:, :-1], others)


def test_a_gallery_of_many_bundled_people_gets_none_of_the_others(faces):
    assert not len(Training(faces.subset(PERSON < 10), Settings("local")).reference.labels)
