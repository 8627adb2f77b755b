"""Charts of :mod:`rnaqc_core.validation`. Each takes ``data``, the subtitle that names the data."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
