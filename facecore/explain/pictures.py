"""Face space as pictures: eigenfaces, reconstructions, and files of them."""

import io
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from facecore.arrays import Floats, Indices, Pixels
from facecore.explain.chart import Cells
from facecore.photos.images import png_bytes

if TYPE_CHECKING:
    from facecore.methods.estimators.eigenfaces import Eigenfaces

RESIDUAL_GAIN = 2
BLUE_WHITE_ORANGE = np.array(
    [[8, 64, 129], [78, 154, 208], [247, 247, 245], [240, 160, 50], [140, 60, 4]]
)


def as_picture(values: Floats, shape: Sequence[int]) -> Pixels:
    """Grey levels, rounded and clipped."""
    return np.clip(np.rint(values), 0, 255).astype(np.uint8).reshape(shape)


def signed_picture(values: Floats, shape: Sequence[int], *, colour: bool = False) -> Pixels:
    """Values around zero at full contrast. Zero is mid grey, or white between blue and orange."""
    reach = np.abs(values).max() or 1
    levels = as_picture(127.5 + values * (127.5 / reach), shape)
    return _coloured(levels, BLUE_WHITE_ORANGE) if colour and levels.ndim == 2 else levels


def cells_picture(cells: Cells) -> Pixels:
    """A pixel for each cell, with the first row at the foot."""
    levels = 255 * (cells.values[::-1] - cells.low) / (cells.high - cells.low)
    colours = np.array([ImageColor.getrgb(colour) for colour in cells.colours])
    return _coloured(as_picture(levels, levels.shape), colours)


def _coloured(levels: Pixels, colours: Indices) -> Pixels:
    stops = np.linspace(0, 255, len(colours))
    palette = np.stack([np.interp(np.arange(256), stops, c) for c in colours.T], axis=1)
    return palette.astype(np.uint8)[levels]


def reconstructions(model: "Eigenfaces", photo: Pixels, counts: Sequence[int]) -> list[Pixels]:
    """The photo, (height, width), rebuilt from each of these numbers of components."""
    weights = model.transform(photo.reshape(1, -1))
    kept = np.arange(model.n_components_) < np.array(counts)[:, None]
    return [as_picture(row, photo.shape) for row in model.inverse_transform(weights * kept)]


def along(mean: Floats, step: Floats, counts: Sequence[int], shape: Sequence[int]) -> list[Pixels]:
    """The mean face, moved by these numbers of steps."""
    return [as_picture(mean + count * step, shape) for count in counts]


def fitting(shape: Sequence[int], width: int, height: int) -> tuple[int, int]:
    """The largest width and height within these that keep an image's proportions."""
    scale = min(width / shape[1], height / shape[0])
    return max(round(scale * shape[1]), 1), max(round(scale * shape[0]), 1)


def build_up_counts(last: int) -> list[int]:
    """Counts from 0 to `last` in growing steps, since early components change a face the most."""
    steps = np.geomspace(1, last, 48).round().astype(int).tolist() if last else []
    return sorted({0, *steps})


def build_up_gif(model: "Eigenfaces", photo: Pixels, last: int) -> bytes:
    """An animation of the photo growing out of the mean face."""
    counts = build_up_counts(last)
    size = fitting(photo.shape, 672, 336)
    frames = []
    for count, picture in zip(counts, reconstructions(model, photo, counts), strict=True):
        frame = Image.new("RGB" if photo.ndim == 3 else "L", (size[0], size[1] + 30), "#141414")
        frame.paste(Image.fromarray(picture).resize(size, Image.Resampling.LANCZOS))
        text = f"Components: {count}" if count else "The mean face"
        ImageDraw.Draw(frame).text(
            (size[0] / 2, size[1] + 15), text, "#f0f0f0", anchor="mm", font_size=16
        )
        frames.append(frame)
    buffer = io.BytesIO()
    durations = [700, *[120] * (len(frames) - 2), 1500][-len(frames) :]
    frames[0].save(
        buffer, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )
    return buffer.getvalue()


def basis_files(
    mean: Floats,
    components: Floats,
    shape: Sequence[int],
    *,
    colour: bool = False,
    stem: str = "eigenface",
) -> Iterator[tuple[str, bytes]]:
    """The name and PNG bytes of the mean face and of each component."""
    yield "mean.png", png_bytes(as_picture(mean, shape))
    for number, component in enumerate(components, 1):
        yield f"{stem}_{number:03}.png", png_bytes(signed_picture(component, shape, colour=colour))
