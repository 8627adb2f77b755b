"""The computed prose of the reports, with one module per method.

A Methods paragraph describes only the steps that ran.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
