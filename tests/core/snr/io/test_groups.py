import numpy as np
import pandas as pd
import pytest

from rnaqc_core import snr
from rnaqc_core.errors import InputError


def test_groups_are_matched_by_name(bladder_values, tmp_path):
    samples = bladder_values.columns
    table = pd.DataFrame({"Sample ID": samples, "Condition": np.arange(24) // 12})[::-1]
    table.to_csv(tmp_path / "groups.csv", index=False)
    study = snr.read(bladder_values, groups=tmp_path / "groups.csv")
    assert study.samples["group"].tolist() == ["0"] * 12 + ["1"] * 12
    with pytest.raises(InputError, match=f"no row for the samples {samples[-1]}"):
        snr.read(bladder_values, groups=table[1:])


def test_sample_labels_are_found_in_any_letter_case():
    study = snr.example("leukemia")
    assert study.assign_groups("Lineage").samples["group"].equals(study.samples["lineage"])
    with pytest.raises(InputError, match=r"nor a sample label \(available labels: .*lineage"):
        study.get_labels("tissue")


def test_groups_come_from_the_column_that_matches_and_list_the_samples(bladder_values):
    values = bladder_values.iloc[:, :6].set_axis(
        [*(f"X{n}_a_S{n}" for n in range(5)), "Length"], axis=1
    )
    libraries = [*(f"{n}_a" for n in range(5)), "Length"]
    sheet = pd.DataFrame({"ID": list("uvwxyz"), "Library": libraries, "group": [*"aabb-", "NA"]})
    groups = snr.read(values, groups=sheet).samples["group"]
    assert groups.fillna("").tolist() == ["a", "a", "b", "b", "", ""]
