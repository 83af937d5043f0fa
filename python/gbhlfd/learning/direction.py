"""How much a classifier makes of left and right.

In the mirror basis a vector is x = (e, o): mirroring keeps its even values e and negates its odd
values o. With a weight w for direction, the classifier's kernel is

    k(x, x') = e . e' + w o . o'

w = 1 is the plain inner product. w = 0 is the mean of x . x' and x . mirror(x'), as in training
on mirrored copies. From dual coefficients a, the weights are (sum a_i e_i, w sum a_i o_i).
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gbhlfd.learning.arrays import Flags, Floats
from gbhlfd.learning.facing_templates import Templates


@dataclass(frozen=True)
class WeightedDirection:
    """The odd values join the kernel, with a weight."""

    odd_weight: float

    def gram(self, even: Floats, odd: Floats | None) -> Floats:
        return even if odd is None else even + np.float32(self.odd_weight) * odd

    def template_scores(self, targets: Flags) -> Floats:
        return np.zeros(targets.shape)

    def odd_coefficients(self, even_coefficients: Floats) -> Floats:
        return self.odd_weight * even_coefficients


PLAIN = WeightedDirection(1.0)
# For classes that may face either way.
FAINT = WeightedDirection(0.03)
# Between mirror twins the odd values are the signal, and all the others are noise.
STRONG = WeightedDirection(4.0)


@dataclass(frozen=True)
class TemplateDirection:
    """The odd values go to templates, and the even ones explain what those leave of each score."""

    templates: Templates
    # What stands in for templates in mini-batches, which have none.
    odd_weight: ClassVar[float] = FAINT.odd_weight

    def gram(self, even: Floats, odd: Floats | None) -> Floats:
        return even

    def template_scores(self, targets: Flags) -> Floats:
        return self.templates.held_out

    def odd_coefficients(self, even_coefficients: Floats) -> Floats:
        return self.templates.coefficients


type Direction = WeightedDirection | TemplateDirection
