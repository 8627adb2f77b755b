"""The entry point: from a study's tables to the list of genes to test next."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from rnaqc_core import tables
from rnaqc_core.errors import InputError, LimitError, check_choice, check_range, format_items, warn
from rnaqc_core.validation._markers import correlate_markers
from rnaqc_core.validation._measure import Measurements, measure
from rnaqc_core.validation._names import split_names
from rnaqc_core.validation._performance import PROBABILITY_DECIMALS, Model, cross_validate
from rnaqc_core.validation._result import Ranking
from rnaqc_core.validation._success import CONFIRMED_P_VALUE, select_comparisons, tabulate
from rnaqc_core.validation._variables import Success
from rnaqc_core.validation.io._read import Experiment, read
from rnaqc_core.validation.models._margins import MarginModel
from rnaqc_core.validation.models._network import NetworkModel
from rnaqc_core.validation.qpcr._read import Qpcr

ModelName = Literal["default", "paper"]

_MIN_TESTED_COUNT = 5
_MAX_TESTED_COUNT = 5000
_EVIDENCE_COLUMNS = ["comparison", "log2_fold_change", "p_value", "largest_change"]
_TABLE_COLUMNS = ["probability", "lower", "upper", "comparison", "log2_fold_change", "p_value"]
_TESTED_COLUMNS = [
    "passed",
    "probability",
    *_EVIDENCE_COLUMNS,
    "qpcr_log2_fold_change",
    "qpcr_p_value",
]


def rank(
    data: Experiment | Measurements | object,
    qpcr: tables.TableLike | Sequence[tables.TableLike] | Qpcr | None = None,
    design: tables.TableLike | None = None,
    *,
    success: Success = "confirmed",
    model: ModelName = "default",
    min_fold: float = 1.4,
    threshold: float = 3.0,
    bins: int = 2,
    markers: str | Sequence[str] = (),
    min_correlation: float = 0.8,
    picks: int = 12,
    **read_options: Any,
) -> Ranking:
    """Rank the genes not yet tested by the probability that qPCR will confirm them.

    Parameters
    ----------
    data
        The expression table, as :func:`read` takes it; or the result of :func:`read`; or that of
        :func:`measure`, which saves repeating the tests.
    qpcr, design
        The qPCR results and the design, as :func:`read` takes them. Both are required if `data` is
        an expression table, and not accepted otherwise.
    success, min_fold
        The label to predict; see :func:`tabulate`.
    model
        ``"default"`` for :class:`MarginModel`, or ``"paper"`` for :class:`NetworkModel`.
    threshold, bins
        The settings of :class:`NetworkModel`.
    markers
        If it names genes, rank only the genes that correlate with one of them.
    min_correlation
        The correlation with a marker that a gene must exceed, in [-1, 1].
    picks
        The number of genes that will be tested next. The evaluation on the tested genes picks as
        many, but at most a third of them.
    **read_options
        Passed to :func:`read` with the three tables, such as ``reference_genes``.

    Returns
    -------
    Ranking
        The untested genes, best first, and the model's cross-validated performance.

    References
    ----------
    English SB, Shih SC, Ramoni MF, Smith LE, Butte AJ (2009). Use of Bayesian networks to
    probabilistically model and improve the likelihood of validation of microarray findings by
    RT-PCR. *J Biomed Inform* 42:287–295.

    Examples
    --------
    >>> from rnaqc_core import validation
    >>> study = validation.simulate_study(genes=200)
    >>> ranking = validation.rank(
    ...     study.expression, study.qpcr, study.design, reference_genes="Reference", picks=2
    ... )
    >>> ranking.best["probability"].round(2).to_dict()
    {'Gene00081': 0.95, 'Gene00189': 0.92}
    """
    check_choice("model", model, get_args(ModelName))
    check_range("min_correlation", min_correlation, -1, 1)
    check_range("threshold", threshold, 1)
    if not picks >= 1:
        raise InputError(f"picks must be at least 1, got {picks}")
    measurements = _resolve_measurements(data, qpcr, design, read_options)
    genes = tabulate(measurements, success=success, min_fold=min_fold)
    is_scorable = genes["p_value"].notna() & genes["expected_change"].notna()
    training = genes[is_scorable & genes["passed"].notna()]
    _check_training_genes(training, measurements, success)
    estimator: Model = (
        MarginModel(success)
        if model == "default"
        else NetworkModel(success, threshold=threshold, bins=bins)
    )
    estimator.fit(training)
    tested_genes = training.assign(
        probability=cross_validate(training, estimator), passed=training["passed"] > 0
    )
    tested_genes = _sort_genes(tested_genes[_TESTED_COLUMNS])

    predictions = estimator.predict(genes).where(is_scorable, axis="index")
    table = pd.concat([predictions, genes[_EVIDENCE_COLUMNS]], axis="columns")
    table["note"] = pd.Series("too few values", table.index).mask(is_scorable, "")
    return Ranking(
        table=_list_candidates(table, measurements, markers, min_correlation),
        tested=tables.attach_thresholds(tested_genes, qpcr_p_value=[CONFIRMED_P_VALUE]),
        training=training,
        model=estimator,
        notes=_list_notes(measurements, success),
        picks=picks,
        measurements=measurements,
    )


def _resolve_measurements(
    data: object, qpcr: Any, design: Any, read_options: dict[str, Any]
) -> Measurements:
    """Run whichever of `read` and `measure` has not been applied to `data` yet."""
    sources = {"qpcr": qpcr, "design": design}
    if isinstance(data, Experiment | Measurements):
        names = [name for name, source in sources.items() if source is not None]
        if names := [*names, *read_options]:
            raise InputError(
                f"unexpected arguments: {format_items(names)}; those of read() apply only if data "
                f"is an expression table, got {type(data).__name__}"
            )
        return measure(data) if isinstance(data, Experiment) else data
    if names := [name for name, source in sources.items() if source is None]:
        raise InputError(
            "data is not an Experiment or Measurements, so expected three tables (expression, "
            f"qpcr, design); missing: {format_items(names)}"
        )
    return measure(read(data, qpcr, design, **read_options))


def _check_training_genes(
    training: pd.DataFrame, measurements: Measurements, success: Success
) -> None:
    """Raise if `training` has too few or too many genes, and warn if the assays disagree."""
    unlabelled_genes = measurements.qpcr.p_value.index.difference(training.index)
    unreplicated_groups = measurements.groups.index[measurements.groups["qpcr"] == 1]
    gene_count = len(training)
    if gene_count < _MIN_TESTED_COUNT and success == "confirmed" and len(unreplicated_groups):
        raise InputError(
            "a qPCR p-value needs two samples a group, and there is one in "
            f"{format_items(unreplicated_groups)}; add samples, or use --success amplitude or "
            "direction"
        )
    if gene_count < _MIN_TESTED_COUNT:
        raise InputError(
            f"training needs at least {_MIN_TESTED_COUNT} genes with results in both assays; "
            f"there are {gene_count}: {format_items(training.index)}"
        )
    if gene_count > _MAX_TESTED_COUNT:
        raise LimitError(f"{gene_count:,} tested genes exceed the limit of {_MAX_TESTED_COUNT:,}")
    if len(unlabelled_genes):
        warn(
            "tested genes with too few values for a success label are left out: "
            f"{format_items(unlabelled_genes)}; in a wide table an empty cell is not measured, so "
            "write Undetermined for not detected"
        )
    agreement = np.sign(training["log2_fold_change"] * training["qpcr_log2_fold_change"])
    if agreement.sum() < -2 * np.sqrt(gene_count):
        warn(
            f"qPCR moves against the expression data in {(agreement < 0).sum()} of {gene_count} "
            "genes; check the design, and --qpcr-scale (with Cq, lower means more)"
        )


def _list_candidates(
    predictions: pd.DataFrame,
    measurements: Measurements,
    markers: str | Sequence[str],
    min_correlation: float,
) -> pd.DataFrame:
    """Build `Ranking.table`: the untested genes that pass the marker filter, best first."""
    genes = measurements.genes
    table = predictions.reindex(genes.index)
    table["note"] = table["note"].fillna("too weakly expressed")
    is_candidate, columns = ~genes["assayed"], list(_TABLE_COLUMNS)
    if (genes["id"] != genes.index)[is_candidate].any():
        table["id"] = genes["id"]
        columns.append("id")
    if split_names(markers):
        table = table.join(correlate_markers(measurements, markers))
        is_candidate &= table["marker_correlation"] > min_correlation
        columns += ["marker", "marker_correlation"]
    table = _sort_genes(table[is_candidate]).reindex(columns=[*columns, "note"])
    return tables.attach_thresholds(table, marker_correlation=[min_correlation])


def _sort_genes(table: pd.DataFrame) -> pd.DataFrame:
    """Sort by descending probability, then descending fold change, then name."""
    name_order = table.index.argsort()
    keys = -table[["largest_change", "probability"]].to_numpy().round(PROBABILITY_DECIMALS)
    return table.iloc[name_order[np.lexsort(keys[name_order].T)]]


def _list_notes(measurements: Measurements, success: Success) -> tuple[str, ...]:
    """Describe how the input was read, and which comparisons and variables were used."""
    kind, names = select_comparisons(measurements, success)
    return (
        *measurements.notes,
        f"{success} is judged on the {kind} comparisons: {format_items(names)}",
        *(
            f"variable {name} is left out: {reason}"
            for name, reason in measurements.left_out.items()
        ),
    )
