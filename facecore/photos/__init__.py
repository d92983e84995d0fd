"""From the bytes of a photo to its aligned faces."""

from importlib.resources import files

import cv2

from facecore.errors import FacecoreError

CASCADE = files("cv2") / "data" / "haarcascade_frontalface_alt2.xml"

# All of OpenCV's wheels install as cv2, so the last one installed overwrites the others.
if not (
    all(hasattr(cv2, name) for name in ("CascadeClassifier", "HOGDescriptor", "FaceDetectorYN"))
    and CASCADE.is_file()
):
    raise FacecoreError(
        "Another OpenCV package has replaced the one that facecore needs. Install facecore in a "
        "virtual environment of its own, or run: pip install --force-reinstall --no-deps "
        '--only-binary :all: "opencv-contrib-python-headless>=4.14,!=5.0.*,<6"'
    )
