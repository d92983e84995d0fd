"""How strong the edges of a face are, by place, size and direction, whatever the light."""

from functools import cache

import cv2
import numpy as np

from facecore.arrays import Floats, Numbers

HEIGHT, WIDTH = 84, 72  # every photo is measured at this size
STEP = 3  # pixels between measurements
CELL = 6  # pixels between the cells that pool them
GRID = ROWS, COLUMNS = HEIGHT // CELL, WIDTH // CELL
WAVELENGTHS = (3.3, 4.9, 7.3, 10.9)
SLANTS = 4  # each is measured leaning left and leaning right, which makes 8 directions
CHANNELS = 2 * len(WAVELENGTHS) * SLANTS
ENVELOPE = 0.5  # a filter's standard deviation, in wavelengths
POOLING = 3.0  # a cell's standard deviation, in pixels
QUIET = 0.7  # cells fainter than this share of the photo's mean contrast stay faint


def edge_maps(images: Numbers) -> Floats:
    """Gabor magnitudes, (photos, height, width) -> (photos, CHANNELS, ROWS, COLUMNS)."""
    return _levelled(np.stack([_strengths(image) for image in images]))


def mirrored(maps: Floats) -> Floats:
    """The maps that the mirror images would give. Left and right change places and slants."""
    return np.roll(maps[..., ::-1], CHANNELS // 2, axis=1)


def window_rows(size: int, spread: float, step: int = 1, frequency: float = 0) -> Floats:
    """A Gaussian window times a cosine and a sine, every `step` of a line, (2, size / step, size).

    Beyond its ends, the line is taken to repeat its last value.
    """
    places = np.arange(-size, 2 * size)
    offsets = places - (np.arange(0, size, step)[:, None] + (step - 1) / 2)
    window = np.exp(-0.5 * (offsets / spread) ** 2)
    window /= window.sum(axis=1, keepdims=True)
    waves = window * np.stack([np.cos(frequency * offsets), np.sin(frequency * offsets)])
    # A Gabor filter's faster half gets a sum of zero, so that even brightness gives no response.
    if frequency * spread > 2:
        waves -= window * waves.sum(axis=2, keepdims=True)
    rows = waves @ np.eye(size)[places.clip(0, size - 1)]
    return rows.round(8).astype(np.float32)  # subnormal numbers would slow every product


def _strengths(image: Numbers) -> Floats:
    """(height, width) -> (CHANNELS, ROWS, COLUMNS)"""
    small = cv2.resize(image.astype(np.float32), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
    # Light multiplies a face. In the logarithm it adds instead, and the filters ignore that.
    grey = np.log(small.clip(0) + 1)
    grey -= grey[0, 0]  # a blank frame gives zeros, not magnified rounding
    # A round Gabor filter is a row filter times a column filter, so it is two matrix products,
    # and their four real parts give both a slant and its mirror image.
    across, down, pool_across, pool_down = _filters()
    parts = (down[:, None] @ (grey @ across)).reshape(4, -1, WIDTH // STEP)
    cos_cos, cos_sin, sin_cos, sin_sin = parts
    left, right = magnitudes = np.empty_like(parts[:2])
    cv2.magnitude(cos_cos - sin_sin, sin_cos + cos_sin, left)
    cv2.magnitude(cos_cos + sin_sin, sin_cos - cos_sin, right)
    return pool_down @ magnitudes.reshape(CHANNELS, -1, WIDTH // STEP) @ pool_across


def _levelled(strengths: Floats) -> Floats:
    """Every cell near one contrast, so that a cheek in shadow counts like one in the sun."""
    # Focus and sensor noise set how fine edges compare with coarse ones, so that goes first.
    sizes = strengths.reshape(len(strengths), 2, len(WAVELENGTHS), -1)
    strengths = (sizes / (sizes.mean(axis=(1, 3), keepdims=True) + 1e-6)).reshape(strengths.shape)
    contrast = np.sqrt(np.square(strengths).mean(axis=1, keepdims=True))
    floor = QUIET * contrast.mean(axis=(2, 3), keepdims=True) + 1e-6
    maps = (strengths / (contrast + floor)) ** np.float32(1 / 3)
    return maps / (np.sqrt(np.square(maps).mean(axis=(1, 2, 3), keepdims=True)) + 1e-6)


@cache
def _filters() -> tuple[Floats, Floats, Floats, Floats]:
    """The row filters and column filters, cosines then sines, and the two that pool."""
    angles = (np.arange(SLANTS) + 0.5) * np.pi / (2 * SLANTS)
    waves = [(ENVELOPE * w, 2 * np.pi / w * np.exp(1j * a)) for w in WAVELENGTHS for a in angles]
    across = [window_rows(WIDTH, spread, STEP, wave.real).mT for spread, wave in waves]
    down = [window_rows(HEIGHT, spread, STEP, wave.imag) for spread, wave in waves]
    return (
        np.ascontiguousarray(np.stack(across, axis=1)),
        np.stack(down, axis=1),
        window_rows(WIDTH // STEP, POOLING / STEP, CELL // STEP)[0].T.copy(),
        window_rows(HEIGHT // STEP, POOLING / STEP, CELL // STEP)[0],
    )
