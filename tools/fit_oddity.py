"""Fits the fast probability correct of the oddity task, and prints core/color/oddity_table.h.

The form is explained in docs/method.md. Takes about a minute; needs NumPy.
"""

from __future__ import annotations

import math
import sys

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

KNEE = 12.0
CASES = 12000
DRAWS = 20000
# The degree in x of the polynomial that multiplies each of features().
DEGREES = [6, 3, 3, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1]

RADII = np.linspace(0, 8, 4001)
CHI3_TAIL = np.array(
    [math.erfc(r / math.sqrt(2)) + math.sqrt(2 / math.pi) * r * math.exp(-r * r / 2) for r in RADII]
)


def probability_wrong(delta: Array, epsilon: Array, rng: np.random.Generator) -> float:
    """Monte Carlo in the frame where the pooled covariance is I and epsilon is diagonal.

    With a the difference of the references and b the comparison less their mean, the answer is
    right if 3/4 |a|^2 + |a.b| < |b|^2. The length of a is integrated exactly.
    """
    b = delta[:, None] + np.sqrt(1.5 * (1 + epsilon))[:, None] * rng.standard_normal((3, DRAWS))
    direction = rng.standard_normal((3, DRAWS))
    direction *= np.sqrt(2 * (1 - epsilon))[:, None] / np.sqrt((direction**2).sum(0))
    square = 0.75 * (direction**2).sum(0)
    cross = np.abs((direction * b).sum(0))
    radius = (np.sqrt(cross**2 + 4 * square * (b**2).sum(0)) - cross) / (2 * square)
    return float(CHI3_TAIL[np.minimum(np.rint(radius * 500), 4000).astype(int)].mean())


def features(delta: Array, epsilon: Array) -> Array:
    q = (delta**2).sum(1)
    x = q / (q + KNEE)
    t1, t2, t3 = (epsilon**power for power in (1, 2, 3))
    t1, t2, t3 = t1.sum(1), t2.sum(1), t3.sum(1)
    a1, a2 = ((delta**2 * epsilon**power).sum(1) / (q + KNEE) for power in (1, 2))
    second = [t2, a2, t1 * t1, t1 * a1, a1 * a1]
    third = [t3, t1 * t2, t1 * a2, a1 * t2, a1 * a2, t1**3, t1 * t1 * a1, t1 * a1 * a1, a1**3]
    terms = [np.ones_like(x), t1, a1, *second, *third]
    return np.column_stack(
        [
            term * x**k
            for term, degree in zip(terms, DEGREES, strict=True)
            for k in range(degree + 1)
        ]
    )


def main() -> None:
    rng = np.random.default_rng(1)
    direction = rng.standard_normal((CASES, 3))
    distance = 12 * rng.random(CASES) ** 1.5
    delta = direction * (distance / np.linalg.norm(direction, axis=1))[:, None]
    ratio = np.exp(1.2 * rng.random((CASES, 1)) ** 1.5 * rng.standard_normal((CASES, 3)))
    epsilon = (ratio - 1) / (ratio + 2)
    wrong = np.array([probability_wrong(d, e, rng) for d, e in zip(delta, epsilon, strict=True)])
    scale = distance**2 + KNEE
    basis = features(delta, epsilon) * scale[:, None]
    weight = np.sqrt(wrong) * (wrong > 1e-4)
    target = -np.log(np.maximum(wrong, 1e-12))
    fitted = np.linalg.lstsq(basis * weight[:, None], target * weight, rcond=None)[0]
    error = np.abs(np.exp(-basis @ fitted) - wrong)
    print(f"error: rms {np.sqrt((error**2).mean()):.5f}, worst {error.max():.5f}", file=sys.stderr)
    print(f"""// Written by tools/fit_oddity.py.

#ifndef CONESCOPE_CORE_COLOR_ODDITY_TABLE_H_
#define CONESCOPE_CORE_COLOR_ODDITY_TABLE_H_

#include <array>

namespace conescope {{

inline constexpr float kOddityKnee = {KNEE}F;
// For each feature, the degree of its polynomial, whose coefficients follow with rising powers.
inline constexpr std::array kOddityDegrees = {{{", ".join(map(str, DEGREES))}}};
inline constexpr std::array kOddityCoefficients = {{{", ".join(f"{c:.6e}F" for c in fitted)}}};

}}  // namespace conescope

#endif  // CONESCOPE_CORE_COLOR_ODDITY_TABLE_H_""")


if __name__ == "__main__":
    main()
