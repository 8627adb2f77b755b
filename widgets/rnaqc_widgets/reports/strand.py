"""The prose of the `strand` report."""

from rnaqc_core import strand
from rnaqc_widgets.reports._text import join_sentences

_MODEL_DESCRIPTIONS = {
    "paper": "The model used the published folding descriptors and support vector machine",
    "fast": "The model used base composition, conservation, motifs and potential stems",
    "default": "The model used base composition, conservation, motifs and potential stems, and the "
    "RNAalifold consensus structure where those left doubt",
}


def describe_methods(scores: strand.Scores) -> str:
    """Write the methods paragraph for a set of scores.

    Parameters
    ----------
    scores
        The result of ``strand.score``.

    Returns
    -------
    str
        The paragraph, with citations.
    """
    return join_sentences(
        "The reading direction of each alignment was predicted with rnaqc, following RNAstrand "
        "(Reiche and Stadler 2007, Algorithms Mol Biol 2:6)",
        "An alignment of at most six rows and its reverse complement were compared to give "
        "D = 2p − 1, where p is the probability that the RNA lies on the given strand, and a "
        "strand was called where |D| exceeded the cutoff listed below",
        _MODEL_DESCRIPTIONS[scores.model.name],
        scores.model.name != "fast"
        and "Folding used the ViennaRNA package (Lorenz et al. 2011, Algorithms Mol Biol 6:26)",
        scores.model.is_shipped
        and "The model was trained on seed alignments of Rfam 14.2 (Kalvari et al. 2021, Nucleic "
        "Acids Res 49:D192)",
        "No strand was called for alignments less structured than 95% of real ones",
        scores.sliding is not None
        and f"Windows of {scores.sliding[0]} columns, {scores.sliding[1]} apart, were filtered as "
        "in RNAz (Washietl et al. 2005, PNAS 102:2454), and overlapping windows more structured "
        "than 99% of shuffled alignments were merged into loci",
    )
