"""A whole photo, kept small for a while: to mark its faces on, or to frame one by hand."""

import base64
import io
from dataclasses import dataclass

from PIL import Image

from facecore.photos.images import Photo, decode

LONG_SIDE = 1280
MOST_PREVIEWS = 50  # of one upload


@dataclass(frozen=True, eq=False)
class Preview:
    jpeg: bytes
    scale: float  # pixels of the original for each of these

    @classmethod
    def of(cls, photo: Photo) -> "Preview":
        image, buffer = Image.fromarray(photo.best), io.BytesIO()
        image.thumbnail((LONG_SIDE, LONG_SIDE), Image.Resampling.BILINEAR)
        image.save(buffer, "JPEG", quality=85)
        return cls(buffer.getvalue(), photo.scale * max(photo.pixels.shape) / max(image.size))

    @property
    def nbytes(self) -> int:
        return len(self.jpeg)

    def photo(self) -> Photo:
        return decode(self.jpeg)._replace(scale=self.scale)

    def uri(self) -> str:
        return f"data:image/jpeg;base64,{base64.b64encode(self.jpeg).decode()}"
