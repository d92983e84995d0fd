"""How strong the edges of a face are, by place, size and direction, whatever the light."""

from functools import cache

import cv2
import numpy as np

from facecore.arrays import Floats, Pixels

HEIGHT, WIDTH = 80, 64  # every photo is measured at this size
CELL = 4
ROWS, COLUMNS = HEIGHT // CELL, WIDTH // CELL
WAVES = ((4.0, 2), (5.7, 2), (8.0, 4), (11.3, 4))  # wavelength, and pixels between measurements
DIRECTIONS = 8
CHANNELS = len(WAVES) * DIRECTIONS
ENVELOPE = 0.6  # a filter's standard deviation, in wavelengths
POOLING = 1.6  # a cell's standard deviation, in pixels
GAMMA = 0.2
QUIET = 0.05  # cells below this share of the photo's mean strength are noise, and stay faint
BATCH = 8  # photos at a time, so that the responses stay in the processor's cache


def edge_maps(images: Pixels) -> Floats:
    """Gabor magnitudes, (photos, height, width) -> (photos, CHANNELS, ROWS, COLUMNS / 2).

    Each face is folded down the middle, so it has the same maps as its mirror image.
    """
    maps = np.empty((len(images), CHANNELS, ROWS, COLUMNS // 2), np.float32)
    for start in range(0, len(images), BATCH):
        maps[start : start + BATCH] = _folded(_levelled(_strengths(images[start : start + BATCH])))
    return maps


def gaussian_rows(size: int, spread: float, step: int = 1, frequency: float = 0) -> Floats:
    """A Gaussian window times a wave, at every `step` of a line, as (size / step, size, 2).

    The last axis holds the cosine and the sine. Beyond its ends the line repeats its last value.
    """
    places = np.arange(-size, 2 * size)
    offsets = places - (np.arange(0, size, step)[:, None] + (step - 1) / 2)
    window = np.exp(-0.5 * (offsets / spread) ** 2)
    wave = window / window.sum(axis=1, keepdims=True) * np.exp(1j * frequency * offsets)
    rows = wave @ np.eye(size)[places.clip(0, size - 1)]
    return np.stack([rows.real, rows.imag], axis=-1).round(8).astype(np.float32)  # no subnormals


def _strengths(images: Pixels) -> Floats:
    """(waves, 2, DIRECTIONS / 2, ROWS, photos, COLUMNS): rising directions, then their mirrors."""
    small = [
        cv2.resize(image.astype(np.float32), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        for image in images
    ]
    # Light multiplies a face. Near the logarithm it adds instead, and the filters ignore that.
    grey = (np.stack(small, axis=1) + 1) ** np.float32(GAMMA)
    grey -= grey.mean(axis=(0, 2), keepdims=True)
    count, pairs = len(images), DIRECTIONS // 2
    strengths = np.empty((len(WAVES), 2, pairs, ROWS, count, COLUMNS), np.float32)
    for pooled, (wavelength, step) in zip(strengths, WAVES, strict=True):
        # A round Gabor filter is a row filter times a column filter: two matrix products.
        across, down, pool_across, pool_down = _filters(wavelength, step)
        rows = (grey.reshape(-1, WIDTH) @ across).reshape(2, pairs, HEIGHT, -1)
        (cos_cos, cos_sin), (sin_cos, sin_sin) = down[:, None] @ rows
        squares = np.stack([cos_cos - sin_sin, cos_cos + sin_sin]) ** 2
        squares += np.stack([sin_cos + cos_sin, sin_cos - cos_sin]) ** 2
        lines = pool_down @ np.sqrt(squares, out=squares)
        pooled[:] = (lines.reshape(-1, WIDTH // step) @ pool_across.T).reshape(pooled.shape)
    return strengths


def _levelled(strengths: Floats) -> Floats:
    """Every cell at one contrast, so that a cheek in shadow counts like one in the sun."""
    contrast = np.sqrt(np.square(strengths).mean(axis=(0, 1, 2)))
    floor = QUIET * contrast.mean(axis=(0, 2), keepdims=True) + 1e-5
    return np.sqrt(strengths / (contrast + floor))


def _folded(strengths: Floats) -> Floats:
    half = COLUMNS // 2
    both = strengths[..., :half] + strengths[:, ::-1, ..., : half - 1 : -1]
    return both.reshape(CHANNELS, ROWS, -1, half).transpose(2, 0, 1, 3)


@cache
def _filters(wavelength: float, step: int) -> tuple[Floats, Floats, Floats, Floats]:
    angles = (np.arange(DIRECTIONS // 2) + 0.5) * np.pi / DIRECTIONS
    spread, frequency = ENVELOPE * wavelength, 2 * np.pi / wavelength
    across = np.stack([gaussian_rows(WIDTH, spread, step, frequency * x) for x in np.cos(angles)])
    down = np.stack([gaussian_rows(HEIGHT, spread, step, frequency * y) for y in np.sin(angles)])
    return (
        across.transpose(3, 0, 2, 1).copy(),
        down.transpose(3, 0, 1, 2).copy(),
        gaussian_rows(WIDTH // step, POOLING / step, CELL // step)[..., 0].copy(),
        gaussian_rows(HEIGHT // step, POOLING / step, CELL // step)[..., 0].copy(),
    )
