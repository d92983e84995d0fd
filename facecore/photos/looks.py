"""The look of a photo, apart from who is in it: its focus, light, noise and surroundings."""

from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.fft import fftshift, ifftshift

from facecore.arrays import Floats, Numbers, Pixels, Shape
from facecore.data.bundled import bundled
from facecore.data.face import as_bytes, resized
from facecore.photos.alignment import Pose, covering_zoom, middle
from facecore.photos.framing import STANDARD

# Lengths are in pixels of the standard crop.
FACE_MIDDLE, FACE_RADII = 6.5j, (36, 46)  # the oval from hairline to chin
LIGHT = 8  # changes in brightness that are slower than this count as light
SPECTRAL_BLUR = 2  # in cycles across the image

_CURVATURE = np.array([1, -2, 1], np.float32)


class Look:
    """Of a grey image, about as large as the standard crop, that shows this frame."""

    def __init__(self, image: Numbers, frame: Pose = STANDARD) -> None:
        self.image, self.frame = image.astype(np.float32), frame

    @cached_property
    def detail(self) -> Floats:
        """Its contrast at each fineness and direction over a usual face's, ordered as a DFT.

        Blur, a shaken camera and haze each take their own part of it away.
        """
        return self._spectrum() / _usual_spectrum(self.image.shape)

    @cached_property
    def noise(self) -> float:
        """Its standard deviation, from the finest detail (after Immerkær, 1996)."""
        finest = features_of(cv2.sepFilter2D(self.image, -1, _CURVATURE, _CURVATURE))
        return float(np.median(np.abs(finest))) / (6 * 0.6745)

    @cached_property
    def light(self) -> Floats:
        return _blurred(self.image, LIGHT) + 2

    @cached_property
    def slope(self) -> Floats:
        """The light as no more than a ramp between the four quarters' brightness."""
        quarters = cv2.resize(self.image, (2, 2), interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.resize(quarters, self.image.shape[::-1]), np.float32) + 2

    def worn_by(self, other: Pixels, random: np.random.Generator, *, closely: bool) -> Pixels:
        """The other photo, softened, lit and grainy to match.

        Worn closely, the light matches in detail, and the face is put into these surroundings.
        Otherwise it keeps its own patches of light and dark, made as strong as these.
        """
        sharp = Look(other)
        waves = _waves(sharp._contrast()) * self.detail.clip(max=1)[..., None]
        contrast = cv2.idft(waves, flags=cv2.DFT_SCALE | cv2.DFT_REAL_OUTPUT)
        soft = Look((contrast + 1).clip(0.02) * sharp.light - 2)
        gain = self.light / soft.light if closely else self.slope / soft.slope
        lit = Look((soft.image + 2) * gain - 2)
        if not closely:
            own, theirs = (look.image + 2 - self.slope for look in (self, lit))
            lit = Look(self.slope - 2 + theirs * own.std() / (theirs.std() + 1e-6))
        grain = np.sqrt(max(self.noise**2 - lit.noise**2, 0), dtype=np.float32)
        face = lit.image + grain * random.standard_normal(other.shape, np.float32)
        return as_bytes(self.image + self._oval * (face - self.image) if closely else face)

    def _contrast(self) -> Floats:
        return (self.image + 2) / self.light - 1

    def _spectrum(self) -> Floats:
        """The amplitudes of its contrast, smoothed, and without the noise."""
        window = np.square(cv2.createHanningWindow(self.image.shape[::-1], cv2.CV_32F))
        waves = np.square(_waves(window * self._contrast()))
        # Power falls steeply, so its logarithm is smoothed. That comes out low by Euler's constant.
        smooth = _blurred(fftshift(np.log(waves[..., 0] + waves[..., 1] + 1e-9)), SPECTRAL_BLUR)
        power = np.exp(ifftshift(smooth) + np.euler_gamma)
        noise = self.noise**2 * np.square(window / self.light).sum()
        return np.sqrt(np.maximum(power - noise, power / 50))

    @cached_property
    def _oval(self) -> Floats:
        rows, columns = np.indices(shape := self.image.shape)
        offsets = (columns + 1j * rows - middle(shape)) * covering_zoom(shape)
        places = self.frame.centre + self.frame.step * offsets - FACE_MIDDLE
        radius = np.hypot(places.real / FACE_RADII[0], places.imag / FACE_RADII[1])
        return np.clip((1.1 - radius) / 0.2, 0, 1).astype(np.float32)


def features_of(image: Numbers) -> Floats:
    """From brows to chin, without the background."""
    height, width = image.shape
    return image[height * 5 // 14 : height * 6 // 7 + 1, width * 3 // 14 : width * 11 // 14]


def _blurred(image: Floats, width: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), width), np.float32)


def _waves(image: Floats) -> Floats:
    """Its Fourier transform, with a last axis of real and imaginary parts."""
    return np.asarray(cv2.dft(image, flags=cv2.DFT_COMPLEX_OUTPUT), np.float32)


@lru_cache(maxsize=4)
def _usual_spectrum(shape: Shape) -> Floats:
    spectra = [Look(resized(image, shape))._spectrum() for image in bundled().images[::10]]
    return np.exp(np.log(spectra).mean(axis=0))
