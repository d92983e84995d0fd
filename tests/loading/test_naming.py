import pytest
from hypothesis import given
from hypothesis import strategies as st

from facecore.loading.naming import LONGEST_NAME, clean_name, folder_name, people_of

LAYOUTS = {
    "Ann/1.jpg|Ann/x_2.jpg|Bo/1.jpg": "Ann|Ann|Bo",
    "a/b/Ann/1.jpg|a/b/Bo/1.jpg": "Ann|Bo",
    "women/Ann/1.jpg|men/Bo/1.jpg": "Ann|Bo",
    "001/1.jpg|002/1.jpg": "001|002",
    "train/Ann/1.jpg|test/Ann/1.jpg|val/Bo/1.jpg": "Ann|Ann|Bo",
    "Ann/train/1.jpg|Ann/Test Images/1.jpg|Bo/photos/1.jpg": "Ann|Ann|Bo",
    "Ann/1.jpg|Ann/holiday/1.jpg|Bo/1.jpg": "Ann|Ann|Bo",
    "club/cover.jpg|club/Ann/1.jpg|club/Bo/1.jpg": "cover|Ann|Bo",
    "Ann/1.jpg|Ann/2.jpg": "Ann|Ann",
    "Ann/me.jpg|Ann/beach.jpg|Ann/IMG_1.jpg": "Ann|Ann|Ann",
    "Ann/1.jpg|Ann/holiday/2.jpg": "Ann|Ann",
    "club/Ann_1.jpg|club/Bo_1.jpg": "Ann|Bo",
    "club/Ann.jpg|club/Bo.jpg": "Ann|Bo",
    "train/Ann_1.jpg|test/Ann_2.jpg": "Ann|Ann",
    "Ann.jpg|Ann (2).jpg|Ann - Copy.JPG|Ann-3.png|Ann4.heic|Ann 5": "Ann|Ann|Ann|Ann|Ann|Ann",
    "Ann_Lee_0001.jpg|Ann_Wu_0001.jpg|李雷1.jpg": "Ann_Lee|Ann_Wu|李雷",
    "subject01.happy|subject01.gif|subject02.sad.gif": "subject01|subject01|subject02",
    "person_1_1.jpg|person_1_2.jpg|User.2.1.jpg": "person_1|person_1|User.2",
    "1_1.jpg|1_2.jpg|2_1.jpg": "1|1|2",
    "1.jpg|2.jpg|2.png": "1|2|2 (2)",
    "my faces/1.jpg|my faces/2.jpg": "1|2",
    "DCIM/100APPLE/IMG_0001.JPG|DCIM/100APPLE/IMG_0002.JPG": "IMG_0001|IMG_0002",
    "20240101_1200.jpg|20240101_1201.jpg|P1010001.JPG": "20240101_1200|20240101_1201|P1010001",
    "Ann.zip/1.jpg|Ann.zip/2.jpg|Bo.tar.gz/1.jpg": "Ann|Ann|Bo",
    "Dev/1.jpg|Dev/2.jpg|Val/1.jpg|Ann/1.jpg": "Dev|Dev|Val|Ann",
    "train/Dev/1.jpg|dev/Dev/1.jpg|train/Ann/1.jpg": "Dev|Dev|Ann",
    "Ann/front.jpg|Ann/left.jpg": "Ann|Ann",
    "Ann/IMG_E1234.jpg|Ann/_DSC0001.jpg|Ann/Photo on 1-2-24 at 10.10.jpg": "Ann|Ann|Ann",
    "IMG_E1234.jpg|IMG_E1235.jpg|_MG_1.jpg|_MG_2.jpg": "IMG_E1234|IMG_E1235|_MG_1|_MG_2",
    "class/Ann_1.jpg|class/Ann_2.jpg|class/Bo_1.jpg|class/IMG_1.jpg": "Ann|Ann|Bo|IMG_1",
    "Ann/holiday/1.jpg|Ann/work/1.jpg|Bo/holiday/1.jpg": "Ann|Ann|Bo",
    "Ann/1.jpg|Bo/1.jpg|Cy/2023/1.jpg|Cy/2024/1.jpg": "Ann|Bo|Cy|Cy",
    "staff/1999/1.jpg|staff/2000/1.jpg": "1999|2000",
    "Ann_20240101_101010.jpg|Ann_2024-01-02.jpg|ann_smile.jpg|Ann.happy|2_Ann.jpg": "Ann|" * 4
    + "Ann",
    "00001_930831_fa.ppm|00001_940128_fb.ppm|20240001_1.jpg": "00001|00001|20240001",
    "सीता1.jpg|सीता2.jpg": "सीता|सीता",
    "train/Ann/1.jpg|test/ann/1.jpg|test/Bo/1.jpg": "Ann|Ann|Bo",
    "Ann/1.jpg|ann/1.jpg": "Ann|ann",
    "Ann West_1.jpg|Ann West_2.jpg|Bo Wright.jpg": "Ann West|Ann West|Bo Wright",
    "old.zip/Ann_1.jpg|new.zip/Ann/2.jpg": "Ann|Ann",
}
WORDS = st.sampled_from(["train", "Photos", "a.zip", "..", "%2F", "IMG_1", "1", " ", "/", "nul"])
TEXT = st.lists(WORDS | st.text(max_size=6), max_size=4).map("".join)


@pytest.mark.parametrize(("paths", "people"), LAYOUTS.items())
def test_layouts(paths, people):
    assert people_of(paths.split("|")) == people.split("|")


def test_names_have_one_spelling():
    assert clean_name(" Mari\u0301a\0\u202e\nLee ") == "María Lee"
    assert len(clean_name("x" * 10_000)) == LONGEST_NAME


@given(TEXT)
def test_cleaning_twice_changes_nothing(text):
    assert clean_name(clean_name(text)) == clean_name(text)


@given(st.lists(TEXT))
def test_any_paths_give_a_clean_name_each(paths):
    names = people_of(paths)
    assert len(names) == len(paths)
    assert all(name and name == clean_name(name) for name in names)


@given(st.lists(TEXT.map(clean_name).filter(bool), min_size=1, max_size=3))
def test_folder_names_read_back(names):
    folders = [folder_name(name) for name in names]
    assert people_of([f"{folder}/{folder}_1.png" for folder in folders]) == names
