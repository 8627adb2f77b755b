from ._assess import assess as assess
from ._examples import simulate_case as simulate_case
from ._examples import write_examples as write_examples
from ._factors import confounding as confounding
from ._factors import drivers as drivers
from ._overview import Overview as Overview
from ._sheet import list_named_files as list_named_files
from ._sheet import read_sheet as read_sheet
