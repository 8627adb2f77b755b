"""Records of NCBI's Gene Expression Omnibus (GEO): downloading and reading them.

The ``fetch_`` functions take an accession and return a file in the cache, which the ``read_``
functions parse. ``RNAQC_GEO_URL`` names a mirror to use instead of GEO's file server.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
