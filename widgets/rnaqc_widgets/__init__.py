"""Charts, panels and notebook output on top of :mod:`rnaqc_core`.

``charts``
    One namespace per method, of functions that take a result and return an Altair chart.
``panels``
    One interactive widget per method, such as :class:`SnrPanel`. :class:`App` shows them all.
``reports``
    The computed prose of the reports, such as their Methods paragraphs.
``theme``
    The colours, font and width of every chart.

:class:`Figures` and :class:`Report` display and save a notebook's output, and :func:`check`
grades the exercises of the lessons.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
