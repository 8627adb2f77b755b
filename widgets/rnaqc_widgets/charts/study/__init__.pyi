from ._actions import actions as actions
from ._factors import components as components
from ._factors import drivers as drivers
