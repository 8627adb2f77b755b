"""The data sets and the counts that the paper reports."""

from typing import Final

#: The GEO series of each of the paper's studies.
SERIES: Final = {"dat1": "GSE19232", "dat2": "GSE16444"}
#: The number of miRNAs detected in dat1.
DETECTED_COUNT: Final = 284
#: The number of miRNAs on the arrays of dat1.
MIRNA_COUNT: Final = 799
