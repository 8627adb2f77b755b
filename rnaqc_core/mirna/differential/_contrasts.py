"""Contrasts: weights on a model's coefficients, parsed from text or for every pair of groups."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from rnaqc_core import stats
from rnaqc_core.errors import InputError, warn
from rnaqc_core.mirna.differential._design_matrix import Model
from rnaqc_core.typing import Float64Array

type Contrasts = str | Iterable[str] | Mapping[str, str] | None

# A number before "*", or after "*" or "/", is a weight even if a level has the same name.
_WEIGHT_PATTERN = r"[*/]\s*[\d.]+(?![\w.])|(?<![\w.])[\d.]+\s*\*"
_SCIENTIFIC_NUMBER_PATTERN = r"(?i)(?:\d+\.?\d*|\.\d+)e[-+]?\d+"
_SIGNED_OPERAND_PATTERN = r"([-+*/])\s*([-+][-+\s]*)"


def build_contrast_matrix(model: Model, contrasts: Contrasts) -> pd.DataFrame:
    """Return the weights, coefficients x contrasts; by default for every pair of groups."""
    if contrasts:
        expressions = _get_named_expressions(contrasts)
        weights = {name: _parse_contrast(text, model) for name, text in expressions.items()}
    else:
        weights = _build_default_contrasts(model)
    matrix = pd.DataFrame(weights, index=model.matrix.columns)
    return _select_estimable(matrix, model, is_strict=bool(contrasts))


def _build_default_contrasts(model: Model) -> dict[str, Float64Array]:
    """Contrast each pair of levels of the first factor or, without one, each coefficient with 0."""
    for means in model.level_means.values():
        if len(means) > 1:
            return {
                f"{second}-{first}": (means.loc[second] - means.loc[first]).to_numpy()
                for first, second in combinations(means.index, 2)
            }
    unit_vectors = zip(model.matrix.columns, np.eye(model.matrix.shape[1]), strict=True)
    return {name: vector for name, vector in unit_vectors if name != "Intercept"}


def _get_named_expressions(contrasts: str | Iterable[str] | Mapping[str, str]) -> Mapping[str, str]:
    """Split each ``"name = expression"``; an expression without a name is named by its text."""
    if isinstance(contrasts, Mapping):
        return contrasts
    texts = [contrasts] if isinstance(contrasts, str) else contrasts
    return {text.split(" = ")[0].strip(): text.split(" = ", 1)[-1] for text in texts}


def _parse_contrast(text: str, model: Model) -> Float64Array:
    """Convert a linear combination of levels and coefficients to weights on the coefficients."""
    # Each term's vector has one extra element, 1 for a level, which sums the weights on levels.
    terms: dict[str, Float64Array] = {}
    for factor, means in reversed(list(model.level_means.items())):
        for level, row in means.iterrows():
            spellings = (f"{factor}{level}", f"{factor}[{level}]", str(level))
            terms |= dict.fromkeys(spellings, np.append(row, 1))
    coefficients = model.matrix.columns
    terms |= dict(zip(coefficients, np.eye(len(coefficients), len(coefficients) + 1), strict=True))

    term_weights = _parse_linear_combination(text, list(terms))
    if not term_weights:
        # The 1 in "1/2*B" is a weight, even if a subject or another level is named "1".
        term_weights = _parse_linear_combination(
            text, [name for name in terms if not name.isdecimal()]
        )
    weights = np.sum([weight * terms[name] for name, weight in term_weights.items()], axis=0)
    if np.allclose(weights, 0):
        levels = next(iter(model.level_means.values()), pd.DataFrame()).index
        raise InputError(
            f"the contrast {text!r} is not a comparison of known levels or coefficients, such as "
            f"'B - A'. The names include {', '.join([*levels[:10], *coefficients[:10]])}"
        )
    if not np.isclose(weights[-1], 0):
        raise InputError(
            f"the weights in the contrast {text!r} should sum to zero, as in '(B + C)/2 - A'"
        )
    return np.asarray(weights[:-1])


def _parse_linear_combination(text: str, names: Sequence[str]) -> dict[str, float]:
    """Return the weight of each name in `text`; empty unless `text` is linear with no constant."""
    from formulaic.errors import FormulaicError
    from formulaic.utils.constraints import LinearConstraints

    expression, variables = _translate_expression(text, names)
    if not re.fullmatch(r"[-+*/()\s\d._]+", expression):  # formulaic also accepts "=" and ","
        return {}
    try:
        constraints = LinearConstraints.from_spec(expression, list(variables.values()))
    except FormulaicError, ArithmeticError, KeyError, RuntimeError, SyntaxError, ValueError:
        return {}
    if constraints.n_constraints != 1 or constraints.constraint_values.any():
        return {}
    return dict(zip(variables, constraints.constraint_matrix[0], strict=True))


def _translate_expression(text: str, names: Sequence[str]) -> tuple[str, dict[str, str]]:
    """Rewrite `text` in formulaic's syntax, and return it with the variable of each name in it."""
    variables: dict[str, str] = {}

    def replace_name(match: re.Match[str]) -> str:
        return match["weight"] or variables.setdefault(match[0], f"_{len(variables)}")

    def replace_signs(match: re.Match[str]) -> str:
        operator, sign = match[1], (-1) ** match[2].count("-")
        return f"{operator}({sign}){'/' if operator == '/' else '*'}"

    def replace_number(match: re.Match[str]) -> str:
        return np.format_float_positional(float(match[0]))

    # Names may contain spaces, operators or only digits, so the longest match wins.
    alternatives = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    name_pattern = rf"(?P<weight>{_WEIGHT_PATTERN})|(?<![\w.])(?:{alternatives})(?![\w.])"
    expression = re.sub(name_pattern, replace_name, text)
    # formulaic parses neither exponents ("1e-1") nor a sign after an operator ("A * -1").
    expression = re.sub(_SCIENTIFIC_NUMBER_PATTERN, replace_number, expression)
    return re.sub(_SIGNED_OPERAND_PATTERN, replace_signs, expression), variables


def _select_estimable(contrasts: pd.DataFrame, model: Model, *, is_strict: bool) -> pd.DataFrame:
    """Drop confounded contrasts with a warning; raise if `is_strict` or if none would remain."""
    if contrasts.empty:
        raise InputError(f"the design {model.formula!r} holds nothing to compare")
    is_estimable = stats.is_estimable(model.matrix, contrasts)
    if not is_estimable.all():
        message = (
            f"{', '.join(contrasts.columns[~is_estimable])} cannot be estimated in the design "
            f"{model.formula!r}: the comparison is confounded with another term"
        )
        if is_strict or not is_estimable.any():
            raise InputError(message)
        warn(message)
    return contrasts.drop(columns=contrasts.columns[~is_estimable])
