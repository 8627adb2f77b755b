"""The categories and values that Reiche and Stadler (2007) published."""

#: The RNA classes of Table 1, in its order.
PAPER_CLASSES = (
    "5S rRNA",
    "5.8S rRNA",
    "tRNA",
    "miRNA",
    "snoRNA (C/D)",
    "snoRNA (H/ACA)",
    "spliceos. RNA",
    "euk. SRP RNA",
    "nucl. RNaseP",
    "RNase MRP",
    "IRES",
    "SECIS",
    "7SK",
)

#: The bin edges and labels of Table 2, by column of `Trials.table`.
PAPER_BINS = {
    "rows": ([2, 3, 4, 5, 6, 7], ["2", "3", "4", "5", "6"]),
    "identity": ([50, 70, 80, 90, 101], ["50–70%", "70–80%", "80–90%", "90–100%"]),
    "columns": ([40, 101, 201, 301, 401], ["40–100", "101–200", "201–300", "301–400"]),
}

#: The accuracy on all RNAz-positive alignments, and on the microRNAs among them.
OVERALL_ACCURACY, MIRNA_ACCURACY = 0.822, 0.981
#: The fraction of families with more wrong calls than right ones.
FAILURE_RATE = 0.17
#: The largest cutoff at which Youden's index is maximal.
MAX_YOUDEN_CUTOFF = 0.15
