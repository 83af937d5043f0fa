import pytest

import gbhlfd
import sway
from appearance import tints


@pytest.fixture(scope="package")
def tint_model():
    model = gbhlfd.ActionClassifier(sway.RECIPE, n_jobs=1, appearance=tints.mean_colour)
    return model.fit(*tints.clips())
