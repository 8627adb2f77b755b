"""Design matrices over the columns of a targets table."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError

# Columns that label samples even when their values are numbers.
_LABEL_COLUMN_PATTERN = re.compile(
    r"(?i)(group|treatment|condition|gerep|subject|donor|patient|individual|pair|animal|mouse"
    r"|replicate|block|batch|slide|chip|plate|run)[\W_]*(id|no|number)?"
)

_MAX_LEVEL_GRID_ROWS = 20_000


@dataclass(frozen=True)
class Model:
    """A formula's design matrix, units x coefficients, and the marginal mean of each level."""

    formula: str
    matrix: pd.DataFrame
    #: Per factor (the group factor first), levels x coefficients: the mean row of `matrix` with
    #: every unit set to that level.
    level_means: Mapping[str, pd.DataFrame]


def build_additive_model(targets: pd.DataFrame, factors: Sequence[str]) -> Model:
    """Build the treatment-coded model of a sum of `factors`, with formulaic's column names."""

    def encode_factors(data: pd.DataFrame) -> pd.DataFrame:
        matrix = pd.get_dummies(data, prefix_sep="[T.", drop_first=True).add_suffix("]")
        matrix.insert(0, "Intercept", 1)
        return matrix

    formula = "~ " + " + ".join(factors)
    return _build_model(formula, _convert_columns(targets, factors, formula), encode_factors)


def build_formula_model(targets: pd.DataFrame, formula: str) -> Model:
    """Build the model of any one-sided formulaic `formula`."""
    from formulaic import Formula, SimpleFormula
    from formulaic.errors import FormulaicError

    try:
        parsed_formula = Formula(formula)
        if not isinstance(parsed_formula, SimpleFormula):
            raise InputError(f"the design {formula!r} should have one part and start with '~'")
        data = _convert_columns(targets, _find_formula_columns(formula, targets), formula)
        spec = parsed_formula.get_model_matrix(data, na_action="ignore").model_spec
        return _build_model(formula, data, spec.get_model_matrix)
    except (FormulaicError, SyntaxError) as error:
        raise InputError(
            f"the design {formula!r} cannot be used: {str(error).splitlines()[0]} "
            f"The columns are {', '.join(map(str, targets.columns))}"
        ) from error


def _find_formula_columns(formula: str, targets: pd.DataFrame) -> list[str]:
    """List the columns that `formula` uses; formulaic would omit ``Treatment`` as a function."""
    words = re.findall(r"`([^`]+)`|([\w.]++)(?!\()", formula)
    return [name for name in dict.fromkeys(map("".join, words)) if name in targets]


def _convert_columns(targets: pd.DataFrame, names: Sequence[str], formula: str) -> pd.DataFrame:
    """Convert the columns `names` to numbers or factors, with the group column first."""

    def has_role(name: str, role: str) -> bool:
        return role in targets and targets[name].equals(targets[role])

    data = {}
    for name in sorted(names, key=lambda name: not has_role(name, "group")):
        column = targets[name].replace("", np.nan)
        if has_role(name, "subject"):
            column = column.fillna(targets.index.to_series())
        is_label = (
            has_role(name, "group")
            or has_role(name, "subject")
            or _LABEL_COLUMN_PATTERN.fullmatch(name)
        )
        if is_label or f"C({name})" in formula or not tables.looks_numeric(column):
            data[name] = _convert_to_factor(column)
        else:
            data[name] = _convert_to_numbers(column, formula)
        if (is_empty := data[name].isna()).any():
            raise InputError(f"the design uses {name!r}, which is empty for {is_empty.idxmax()}")
    return pd.DataFrame(data, index=targets.index)


def _convert_to_factor(column: pd.Series) -> pd.Series:
    """Make a categorical column whose levels are in order of appearance, controls first."""
    text = column.map(str, na_action="ignore").where(tables.normalize_labels(column).notna())
    levels = tables.controls_first(text.dropna().unique())
    return text.astype(pd.CategoricalDtype(levels))


def _convert_to_numbers(column: pd.Series, formula: str) -> pd.Series:
    """Parse `column` as numbers, or raise an InputError that suggests ``C(name)``."""
    try:
        return tables.to_numbers(column, f"the design {formula!r}")
    except InputError as error:
        raise InputError(f"{error}. If the column holds labels, write C({column.name})") from None


def _build_model(
    formula: str, data: pd.DataFrame, encode_factors: Callable[[pd.DataFrame], pd.DataFrame]
) -> Model:
    """Encode `data` for the matrix, and each factor's levels for their marginal means."""
    encoded_data = encode_factors(data)
    matrix = pd.DataFrame(
        np.asarray(encoded_data, dtype=float), data.index, list(encoded_data.columns)
    )
    if not np.isfinite(matrix.to_numpy()).all():
        raise InputError(f"the design {formula!r} gives infinite or undefined values")
    level_means: dict[str, pd.DataFrame] = {}
    for name, column in data.select_dtypes("category").items():
        levels = column.cat.categories
        if level_means and len(levels) * len(data) > _MAX_LEVEL_GRID_ROWS:
            continue  # A factor with hundreds of levels is a blocking factor, and has no contrasts.
        grid = data.iloc[np.tile(np.arange(len(data)), len(levels))].reset_index(drop=True)
        grid[name] = pd.Categorical(np.repeat(levels, len(data)), categories=levels)
        rows = np.asarray(encode_factors(grid), dtype=float).reshape(len(levels), len(data), -1)
        level_means[str(name)] = pd.DataFrame(rows.mean(axis=1), levels)
    return Model(formula, matrix, level_means)
