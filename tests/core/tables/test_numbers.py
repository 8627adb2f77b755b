import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rnaqc_core import expression, tables
from rnaqc_core.errors import InputError


def simulate_counts(seed, log_mean=5.5, log_sd=1.3):
    generator = np.random.default_rng(seed)
    means = generator.lognormal(log_mean, log_sd, (300, 1))
    genes = pd.Index([f"G{number}x" for number in range(300)], name="gene")
    return pd.DataFrame(generator.poisson(means, (300, 4)).astype(float), genes, list("uvwx"))


def read_formatted(table, format_cell, directory, separator="\t"):
    table.map(format_cell).to_csv(directory / "table.txt", sep=separator)
    return expression.read_matrix(directory / "table.txt").values


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
@pytest.mark.parametrize("mark", [".", ",", " ", "'", "\u202f"])
@pytest.mark.parametrize("largest", [5_000, 2_345_670])
def test_counts_with_any_thousands_mark_are_read_exactly(tmp_path, mark, separator, largest):
    counts = simulate_counts(0)
    counts.iloc[-1, 0] = largest
    actual = read_formatted(counts, lambda x: f"{x:,.0f}".replace(",", mark), tmp_path, separator)
    pd.testing.assert_frame_equal(actual, counts)


def test_marks_that_start_after_the_first_lines_and_at_five_digits(tmp_path):
    counts = simulate_counts(1, log_mean=7).sort_values("u")
    for min_grouped in (1_000, 10_000):  # Spanish and Polish leave four digits ungrouped

        def format_cell(count, min_grouped=min_grouped):
            return f"{count:,.0f}".replace(",", "." if count >= min_grouped else "")

        pd.testing.assert_frame_equal(read_formatted(counts, format_cell, tmp_path), counts)


@given(seed=st.integers(0, 99), spec=st.sampled_from([".3f", "g"]), mark=st.sampled_from(".,"))
def test_three_decimals_are_never_read_as_thousands(tmp_path_factory, seed, spec, mark):
    directory = tmp_path_factory.mktemp("decimals")
    generator = np.random.default_rng(seed)
    for low, high in ((2, 14), (100, 900)):
        values = simulate_counts(0).map(lambda _, a=low, b=high: round(generator.uniform(a, b), 3))
        actual = read_formatted(values, lambda x: format(x, spec).replace(".", mark), directory)
        pd.testing.assert_frame_equal(actual, values)


def test_codes_among_cycle_numbers_leave_them_decimal():
    cells = pd.Series(["25.123", "40", "999", "0", "31.450"])
    assert tables.to_numbers(cells, "plate").tolist() == [25.123, 40, 999, 0, 31.45]


def test_too_few_cells_to_infer_the_mark_is_an_error(tmp_path):
    (tmp_path / "table.tsv").write_text("gene\ts1\nA\t1.166\nB\t342\n")
    with pytest.raises(InputError, match=r"line 2, column s1: '1\.166' may hold decimals"):
        expression.read_matrix(tmp_path / "table.tsv")


def test_counts_that_another_program_has_already_misread_are_refused():
    misread = simulate_counts(2).map(lambda count: count / 1000 if count >= 1000 else count)
    with pytest.raises(InputError, match="thousands marks were read as decimal points"):
        expression.read_matrix(misread)
