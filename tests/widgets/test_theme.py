import numpy as np
import pytest

from rnaqc_core.errors import InputError
from rnaqc_widgets import theme


@pytest.mark.parametrize("width_mm", [0, 79, 501, np.nan])
def test_an_invalid_width_is_rejected_and_changes_nothing(width_mm):
    previous_width = theme.get_page_width()
    with pytest.raises(InputError, match=r"width_mm must be in \[80, 500\], got"):
        theme.use(width_mm=width_mm)
    assert theme.get_page_width() == previous_width
