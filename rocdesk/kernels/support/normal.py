"""Branch-free exponential and normal functions. Unlike libm's, they vectorise."""

import numpy as np

from rocdesk.kernels.support.jit import inlined

# exp_negative never falls below exp(this), so products of it do not become subnormal and slow.
LOWEST_EXPONENT = -500.0

_LN2 = float(np.log(2.0))
_DENSITY_AT_ZERO = float(1 / np.sqrt(2 * np.pi))


@inlined
def exp_negative(x: float) -> float:
    """exp(x) for x <= 0, to a relative error of 3e-10."""
    x = x if x > LOWEST_EXPONENT else LOWEST_EXPONENT
    power = np.floor(x * (1 / _LN2) + 0.5)
    r = x - power * _LN2
    series = 1 / 120 + r * (1 / 720 + r * (1 / 5040 + r * (1 / 40320)))
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * series))))
    # Adding 2^52 leaves the biased exponent in the low bits; the shift makes it 2^power.
    bits = np.float64(power + (2.0**52 + 1023)).view(np.int64) << 52
    return series * np.int64(bits).view(np.float64)


@inlined
def normal_cdf_pdf(z: float) -> tuple[float, float]:
    """The standard normal distribution function (to 8e-8) and density.

    Abramowitz and Stegun (1964), formula 26.2.17.
    """
    density = _DENSITY_AT_ZERO * exp_negative(-0.5 * z * z)
    t = 1 / (1 + 0.2316419 * abs(z))
    series = 1.781477937 + t * (-1.821255978 + t * 1.330274429)
    tail = density * t * (0.319381530 + t * (-0.356563782 + t * series))
    return (1 - tail if z > 0 else tail), density
