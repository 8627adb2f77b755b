"""One namespace of charts per method.

A chart function takes a result and returns an Altair chart, which it neither displays nor saves.
Importing this package enables the :mod:`~rnaqc_widgets.theme`.
"""

import lazy_loader

from rnaqc_widgets import theme

theme.use()
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
