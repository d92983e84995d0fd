import io

import numpy as np
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from facecore import Dataset, FacecoreError
from facecore.data.face import Face
from facecore.loading.export import dataset_zip
from facecore.loading.load import read_files
from facecore.photos.alignment import Pose, aligned, with_margin
from facecore.photos.cropping import find_faces, stored_face
from facecore.photos.images import read_photo
from tests.samples import difference, encoded, scene, zipped

TINT = np.array([1, 0.8, 0.6])


def tinted(index):
    return (scene((index, 320, 240, 3))[..., None] * TINT).astype(np.uint8)


def test_a_face_keeps_its_colour():
    (face,) = find_faces(read_photo(tinted(0)))
    means = face.portrait(112).mean(axis=(0, 1))
    assert means / means[0] == pytest.approx(TINT, abs=0.02)
    assert face.nbytes < 40_000


def test_a_large_working_image_has_the_photos_own_detail():
    photo = (128 + 100 * np.sin(np.indices((900, 900))[1] * 0.7)).astype(np.uint8)
    pose = Pose(450 + 450j, 4 + 0.3j)
    face = Face.of_aligned(with_margin(photo, pose), (0, 0, 1, 1))
    truth = aligned(photo, pose, (300, 300))
    enlarged = Face.of_crop(face.crop).image((300, 300))
    assert difference(face.image((300, 300)), truth) < 4 < 30 < difference(enlarged, truth)


def test_a_ready_made_crop_keeps_its_own_values(faces):
    assert np.shares_memory(faces.faces[3].image(faces.shape), faces.images[3])


def test_every_size_and_subset_derives_from_the_same_records(faces):
    small = faces.at_shape((28, 23))
    assert (small.subset([5]) + small.subset([2])).faces == (faces.faces[5], faces.faces[2])
    assert np.array_equal(small.at_shape(faces.shape).images, faces.images)


def test_a_zip_loads_back_to_the_same_faces(faces):
    kept = [find_faces(read_photo(tinted(0)))[0], faces.faces[10], Face.of_crop(tinted(20)[:50])]
    content = dataset_zip(Dataset.of(kept, ["a", "b", "c"]))
    loaded = read_files([("people.zip", io.BytesIO(content))]).dataset()
    for before, after in zip(kept, loaded.faces, strict=True):
        assert np.array_equal(before.pixels(), after.pixels())
        assert np.array_equal(before.pixels(), stored_face(before.file_bytes()).pixels())
        assert before.ready_made == after.ready_made


def test_a_zip_of_the_first_release_loads_to_the_same_pixels():
    noise = np.random.default_rng(0).integers(0, 256, (112, 92), np.uint8)
    (mark := PngInfo()).add_text("facecore crop", "92x112")
    content = zipped({"Ann/Ann_1.png": encoded(noise, pnginfo=mark)})
    loaded = read_files([("people.zip", io.BytesIO(content))]).dataset()
    assert np.array_equal(loaded.images, [noise])
    assert loaded.labels.tolist() == ["Ann"]


def test_the_mark_lapses_when_an_editor_changes_the_size():
    (face,) = find_faces(read_photo(tinted(0)))
    with Image.open(io.BytesIO(face.file_bytes())) as image:
        edited = encoded(image.resize((200, 200)), "JPEG", comment=image.info["comment"])
    with pytest.raises(FacecoreError, match="not a face that facecore saved"):
        stored_face(edited)
