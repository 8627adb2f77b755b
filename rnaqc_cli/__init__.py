"""The ``rnaqc`` command.

``main`` dispatches to the modules in ``commands``, and ``common`` has their shared options and
output. ``runner`` executes notebooks, which ``pages`` renders as HTML. ``workspace`` maintains the
notebooks of ``rnaqc lab``, and ``servers`` starts temporary servers for checks and tests.
"""
