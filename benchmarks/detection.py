"""How many faces each detector finds."""

import facecore
from benchmarks.protocols import DATA, DETECTORS, using
from benchmarks.timing import table
from facecore.photos.cropping import find_faces
from facecore.photos.images import read_photo

SETS = {
    "Georgia Tech, 375": "georgia_tech",
    "LFW, 4,936": "lfw",
    "Extended Yale B, 1,198 crops": "yale_b",
}


def detection_table() -> str:
    def counts(detector: str) -> list[str]:
        with using(detector):
            found = [f"{len(facecore.load_dataset(DATA / folder)):,}" for folder in SETS.values()]
            photos = (DATA / "georgia_tech").glob("*/*.jpg")
            return [*found, str(sum(len(find_faces(read_photo(path))[1:]) for path in photos))]

    rows = zip(
        [*SETS, "false faces in the Georgia Tech photos"], *map(counts, DETECTORS), strict=True
    )
    return table(["photos that give a face", *DETECTORS], rows)
