"""RMA's background model: an intensity is exponential signal plus normal noise."""

from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from rnaqc_core.typing import Float64Array

_GRID_SIZE = 16_384
_MIN_VALUE_COUNT = 50
_MIN_FRACTION_BELOW_MODE = 0.005
_MIN_SIGNAL_TO_SIGMA = 0.05
_CLIP_TO_MEDIAN_RATIO = 10
_MIN_FFT_RADIUS = 64


class RmaBackground(NamedTuple):
    """The background model of one array.

    Attributes
    ----------
    alpha
        The rate of the exponential signal.
    mu, sigma
        The mean and the standard deviation of the normal noise.
    """

    alpha: float
    mu: float
    sigma: float


def fit_rma_background(intensities: ArrayLike) -> RmaBackground | None:
    """Estimate RMA's background model from the modes of one array's intensities.

    One extreme intensity can make the density's grid too coarse to resolve the background's mode.
    The fit is then repeated with the intensities clipped at 10 times their median.

    Parameters
    ----------
    intensities
        A vector on the linear scale. NaN is skipped.

    Returns
    -------
    RmaBackground or None
        None if there are under 50 values, or too few distinct values around the mode.

    References
    ----------
    Irizarry et al. (2003) Biostatistics 4:249. In R: preprocessCore's ``rma.background.correct``.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> intensities = rng.normal(100, 5, 10_000) + rng.exponential(10, 10_000)
    >>> round(fit_rma_background(intensities).mu, -1)
    100.0
    """
    values = np.asarray(intensities, dtype=float)
    sorted_values = np.sort(values[~np.isnan(values)])
    if len(sorted_values) < _MIN_VALUE_COUNT:
        return None
    upper_limit = _CLIP_TO_MEDIAN_RATIO * sorted_values[len(sorted_values) // 2]
    return _estimate_model(sorted_values) or _estimate_model(sorted_values.clip(max=upper_limit))


def correct_rma_background(intensities: ArrayLike, model: RmaBackground) -> Float64Array:
    """Compute the expected signal given each intensity of one array.

    Parameters
    ----------
    intensities
        A vector on the linear scale.
    model
        The result of :func:`fit_rma_background` for that array.

    Returns
    -------
    numpy.ndarray
        Positive values on the linear scale, with NaN where the input has it.
    """
    alpha, mu, sigma = model
    shifted = np.asarray(intensities, dtype=float) - (mu + alpha * sigma**2)
    # The normal pdf / cdf is computed through erfcx, which stays finite in the lower tail.
    scaled_tail = scipy.special.erfcx(-shifted / (sigma * np.sqrt(2)))
    return np.asarray(shifted + sigma * np.sqrt(2 / np.pi) / scaled_tail)


def _estimate_model(sorted_values: Float64Array) -> RmaBackground | None:
    """Return RMA's estimates, or None if they are undefined or the signal is negligible."""
    below_mode = sorted_values[sorted_values < _find_mode(sorted_values)]
    if len(below_mode) < max(_MIN_FRACTION_BELOW_MODE * len(sorted_values), 2):
        return None
    mu = _find_mode(below_mode)
    noise, signal = sorted_values[sorted_values < mu] - mu, sorted_values[sorted_values > mu] - mu
    if min(len(noise), len(signal)) < 2:
        return None
    sigma = float(np.sqrt(2 * (noise @ noise) / (len(noise) - 1)))
    signal_mode = _find_mode(signal)
    if signal_mode > _MIN_SIGNAL_TO_SIGMA * sigma:
        return RmaBackground(1 / signal_mode, mu, sigma)
    return None


def _find_mode(sorted_values: Float64Array) -> float:
    """Find the maximum of an Epanechnikov kernel density estimate, on RMA's grid."""
    count, minimum, maximum = len(sorted_values), sorted_values[0], sorted_values[-1]
    q1, q3 = np.interp(np.array([0.25, 0.75]) * (count - 1), np.arange(count), sorted_values)
    sd = sorted_values.std(ddof=1)
    spread = min(sd, (q3 - q1) / 1.34) or sd or abs(minimum) or 1.0
    bandwidth = 0.9 * spread * count**-0.2

    grid, step = np.linspace(
        minimum - 7 * bandwidth, maximum + 7 * bandwidth, _GRID_SIZE, retstep=True
    )
    position = (sorted_values - grid[0]) / step
    left_index = np.minimum(position.astype(np.intp), _GRID_SIZE - 2)
    right_weight = position - left_index
    mass = np.asarray(np.bincount(left_index, 1 - right_weight, _GRID_SIZE), dtype=float)
    mass += np.bincount(left_index + 1, right_weight, _GRID_SIZE)

    # RMA samples its kernel at slightly less than the grid's step.
    kernel_step = step * (2 * _GRID_SIZE - 2) / (2 * _GRID_SIZE - 1)
    density = _smooth_mass(mass, half_width=bandwidth * np.sqrt(5) / kernel_step)

    points = np.linspace(minimum - 3 * bandwidth, maximum + 3 * bandwidth, _GRID_SIZE)
    return float(points[np.interp(points, grid, density).argmax()])


def _smooth_mass(mass: Float64Array, *, half_width: float) -> Float64Array:
    """Convolve `mass` with an Epanechnikov kernel of `half_width` grid steps."""
    radius = int(half_width)
    kernel = 1 - (np.arange(-radius, radius + 1) / half_width) ** 2
    if radius < _MIN_FFT_RADIUS:
        return np.convolve(mass, kernel, mode="same")
    # The grid's empty margins are wider than the kernel, so circular convolution is exact.
    spectrum = np.fft.rfft(mass) * np.fft.rfft(kernel, len(mass))
    return np.roll(np.fft.irfft(spectrum), -radius)
