"""Read and write tables, in the formats and spellings that users and their programs save."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
