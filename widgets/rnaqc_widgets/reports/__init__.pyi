from . import integrity as integrity
from . import mirna as mirna
from . import snr as snr
from . import strand as strand
from . import study as study
from . import validation as validation
