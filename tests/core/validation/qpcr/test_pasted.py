import pandas as pd
import pytest

from rnaqc_core.errors import InputError
from tests.fixtures.validation import (
    PLATES,
    read_levels,
)


def test_pasted_plates_that_were_sorted_need_a_plate_column():
    with pytest.raises(InputError, match=r"well A1 has a second value .* add a column plate"):
        read_levels(pd.concat(PLATES).sort_values("well", kind="stable"))
