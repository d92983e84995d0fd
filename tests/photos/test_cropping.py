from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sklearn.datasets import load_sample_images

from facecore.data.face import resized
from facecore.errors import FacecoreError
from facecore.photos.alignment import Pose, aligned, middle
from facecore.photos.cropping import each_face, find_faces, manual_face
from facecore.photos.detection import detect, detector
from facecore.photos.images import Photo, read_photo
from facecore.photos.refinement import bundled_poses, refined
from tests.samples import difference, encoded, scene


@pytest.fixture(params=["builtin", "yunet"])
def finder(request):
    request.getfixturevalue(request.param)
    return detector()


def centre(face):
    x, y, width, height = face.box
    return complex(x + width / 2, y + height / 2)


def is_whole(photo, finder):
    faces = each_face(photo, "auto", finder)
    return [face.box for face in faces] == [(0, 0, *photo.pixels.shape[::-1])]


def test_a_pose_is_recovered_from_its_landmarks():
    pose = Pose(200 + 90j, 1.5 - 0.4j)
    assert Pose.from_landmarks(pose.landmarks) == pytest.approx(pose)


def test_warping_agrees_with_slicing_and_turning():
    picture = np.random.default_rng(0).integers(0, 256, (200, 200), np.uint8)
    for turns in range(4):
        crop = aligned(picture, Pose(middle(picture.shape), 1j**turns))
        assert np.array_equal(crop, np.rot90(picture, turns)[44:156, 54:146])


def test_fine_stripes_do_not_alias():
    stripes = np.tile(np.array([0, 255], np.uint8), (1400, 700))
    assert aligned(stripes, Pose(700 + 700j, 9.7 + 1j)).std() < 8


def test_the_marked_faces_average_to_the_standard_framing():
    mean = Pose.from_landmarks(np.mean([pose.landmarks for pose in bundled_poses()], axis=0))
    assert abs(mean.centre - middle((112, 92))) < 1.5
    assert abs(mean.step) == pytest.approx(1, abs=0.04)


def test_refinement_ends_in_one_place_from_any_near_start(faces):
    for image, pose in list(zip(faces.images, bundled_poses(), strict=True))[::20]:
        starts = pose.moved(4 - 3j, 1.08 + 0.15j), pose.moved(-3 + 4j, 0.92 - 0.15j)
        first, second = (refined(image, start) for start in starts)
        assert first.distance(second) < 1
        assert first.distance(pose) < 4


@pytest.mark.parametrize("degrees", [-25, -12, 12, 25])
def test_a_tilted_face_is_stood_upright(finder, degrees):
    for index in (0, 41, 122, 250):
        upright, tilted = (
            next(detect(scene((index, 320, 240, 2), degrees=tilt), finder)) for tilt in (0, degrees)
        )
        turn = tilted.step / upright.step
        assert np.angle(turn, deg=True) == pytest.approx(-degrees, abs=2)
        assert abs(turn) == pytest.approx(1, abs=0.04)


def test_both_detectors_give_the_same_crop(request):
    photo, crops = Photo(scene((41, 300, 220, 2.2))), []
    for name in ("builtin", "yunet"):
        request.getfixturevalue(name)
        crops.append(find_faces(photo)[0].crop)
    assert difference(*crops) < 1.5


def test_every_small_face_of_a_group_is_found_once(finder):
    placed = [(40 * n, 200 + 400 * (n % 4), 300 + 500 * (n // 4), 0.6) for n in range(8)]
    found = find_faces(Photo(scene(*placed, size=(1600, 1200))))
    assert len(found) == 8
    assert all(min(abs(centre(f) - complex(x, y)) for f in found) < 12 for _, x, y, _ in placed)


@pytest.mark.parametrize("zoom", [0.8, 1.5])
def test_the_main_face_is_not_a_bystander(finder, zoom):
    main, bystander = find_faces(Photo(scene((0, 330, 240, zoom), (41, 80, 200, zoom * 1.1))))
    assert abs(centre(main) - (330 + 240j)) < 20
    assert abs(centre(bystander) - (80 + 200j)) < 20


def test_boxes_are_in_the_pixels_of_the_original(finder):
    photo = read_photo(encoded(scene((0, 3000, 1000, 8), size=(4032, 3024)), "JPEG"))
    (face,) = find_faces(photo)
    assert photo.scale == 2
    assert abs(centre(face) - (3000 + 1000j)) < 80
    assert face.box[2] == pytest.approx(8 * 92, rel=0.15)


def test_other_shapes_cover_the_standard_crop(finder):
    photo = Photo(scene((0, 320, 240, 3)))
    standard, square = (find_faces(photo)[0].image(shape) for shape in ((112, 92), (300, 300)))
    assert square.shape == (300, 300)
    assert difference(resized(square, (92, 92)), standard[10:102]) < 2


def test_the_bundled_faces_are_used_as_they_are(finder, faces):
    assert all(is_whole(Photo(image), finder) for image in faces.images)
    assert all(is_whole(Photo(image // 40), finder) for image in faces.images[::10])


def test_all_but_the_darkest_yale_crops_are_used_as_they_are(finder, test_data):
    paths = sorted(test_data.glob("yale_b/*/*_P00A*.pgm"))[::6]
    assert np.mean([is_whole(read_photo(path), finder) for path in paths]) > 0.9


def test_hardly_any_patch_of_scenery_is_a_face(finder):
    random, found = np.random.default_rng(1), []
    for scenery in load_sample_images().images * 150:
        height = random.integers(40, 230)
        top, left = random.integers(0, 427 - height), random.integers(0, 640 - height)
        patch = scenery[top : top + height, left : left + height * 7 // 8]
        found.append(bool(find_faces(read_photo(patch if len(found) % 4 < 2 else patch[..., 1]))))
    assert sum(found) <= 4  # of 300; OpenCV 4's cascade finds one more than 5's


@pytest.mark.parametrize("side", [64, 200, 500])
@pytest.mark.parametrize("paper", [(255, 255, 255), (20, 30, 20)])
def test_fruit_and_logos_are_no_face(finder, side, paper):
    y, x = np.indices((200, 200))
    shine = np.exp(-np.hypot(x - 80, y - 80) / 70)[..., None]
    apple = np.where(np.hypot(x - 100, y - 108)[..., None] < 80, shine * (255, 90, 60), paper)
    apple = cv2.line(apple.astype(np.uint8), (100, 35), (110, 8), (80, 50, 20), 5)
    logo = np.full((200, 200, 3), paper, np.uint8)
    for middle_of_ring in ((60, 70), (140, 70), (100, 140)):
        cv2.circle(logo, middle_of_ring, 30, (200, 40, 160), 16)
    for picture in (apple, apple[..., 0], logo, logo[..., 0]):
        assert find_faces(read_photo(cv2.resize(picture, (side, side)))) == []


@pytest.mark.parametrize(("zoom", "size"), [(6, (600, 750)), (1, (160, 200)), (1.2, (250, 250))])
def test_a_portrait_is_aligned(finder, faces, zoom, size):
    photo = Photo(scene((41, size[0] // 2, size[1] // 2, zoom), size=size, degrees=10))
    (face,) = find_faces(photo)
    upright = aligned(faces.images[41], refined(faces.images[41], bundled_poses()[41]))
    assert difference(face.crop[30:95, 15:77], upright[30:95, 15:77]) < 6


@pytest.mark.parametrize(
    "shape", [(112, 92), (200, 150), (480, 640), (1, 1), (3, 3000), (300, 990)]
)
def test_walls_and_noise_are_no_face(finder, shape):
    y, x = np.indices(shape)
    noise = np.random.default_rng(0).integers(0, 256, shape)
    for picture in (0 * x, 0 * x + 128, (x + y) // 4, x // 9 % 2 * 200, y // 9 % 2 * 200, noise):
        assert find_faces(Photo(picture.astype(np.uint8))) == []


def test_real_photos_give_one_face_and_their_background_none(finder, test_data):
    paths = sorted(test_data.glob("georgia_tech/*/15.jpg"))[::3]
    assert {len(find_faces(read_photo(path))) for path in paths} == {1}
    corner = read_photo(min(test_data.glob("georgia_tech/*/01.jpg"))).pixels[:200, :150]
    assert find_faces(Photo(corner)) == []


def test_framing_overrides_the_rule(faces):
    (face,) = find_faces(Photo(faces.images[41]), framing="detect")
    assert not np.array_equal(face.crop, faces.images[41])
    assert find_faces(Photo(scene()), framing="crop")[0].box == (0, 0, 640, 480)


def test_an_unknown_framing_is_refused():
    with pytest.raises(FacecoreError, match="auto, crop or detect"):
        find_faces(Photo(scene()), "x")


def test_threads_get_their_own_answers(finder):
    photos = [Photo(scene((10 * n, 100 + 9 * n, 120, 1), size=(300 + n, 240))) for n in range(12)]
    with ThreadPoolExecutor(12) as threads:
        together = [found[0].box for found in threads.map(find_faces, photos)]
    assert together == [find_faces(photo)[0].box for photo in photos]


def test_a_manual_crop_is_the_box(faces):
    photo = Photo(scene((7, 146, 256, 1)), scale=2)
    assert np.array_equal(manual_face(photo, (200, 400, 184, 224)).crop, faces.images[7])


def test_a_manual_frame_turns_to_a_photo_that_lies_sideways(faces):
    photo = Photo(np.rot90(scene((7, 146, 256, 1)), -1).copy())
    assert difference(manual_face(photo, (178, 90, 92, 112), 90).crop, faces.images[7]) < 0.1


@given(st.tuples(*[st.integers(-50, 400)] * 4))
def test_any_box_gives_a_crop_unless_it_is_empty(box):
    photo = Photo(np.zeros((50, 80), np.uint8), scale=4)
    x, y, width, height = box
    if min(x + width, 320) > max(x, 0) and min(y + height, 200) > max(y, 0):
        assert manual_face(photo, box).crop.shape == (112, 92)
    else:
        with pytest.raises(FacecoreError, match="box"):
            manual_face(photo, box)


def test_a_small_passport_photo_in_colour_is_aligned_like_the_large_one(test_data):
    with Image.open(test_data / "georgia_tech/s01/01.jpg") as photo:
        large = find_faces(read_photo(photo))[0]
        x, y, width, height = large.box
        frame = x - width // 10, y - height // 10, x + width * 11 // 10, y + height * 11 // 10
        small = find_faces(read_photo(photo.resize((175, 213), box=frame)))[0]
    assert difference(small.crop, large.crop) < 8


def test_a_grey_crop_saved_as_rgb_is_still_used_as_it_is(faces):
    (face,) = find_faces(read_photo(Image.fromarray(faces.images[5]).convert("RGB")))
    assert difference(face.crop, faces.images[5]) == 0
