"""Type aliases that the packages share."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

type PathLike = str | os.PathLike[str]
type Float32Array = NDArray[np.float32]
type Float64Array = NDArray[np.float64]
