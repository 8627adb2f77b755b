from . import claims as claims
from . import datasets as datasets
from . import errors as errors
from . import expression as expression
from . import files as files
from . import geo as geo
from . import integrity as integrity
from . import mirna as mirna
from . import parallel as parallel
from . import snr as snr
from . import stats as stats
from . import stored as stored
from . import strand as strand
from . import study as study
from . import tables as tables
from . import validation as validation

__version__: str
from . import results as results
from . import typing as typing
