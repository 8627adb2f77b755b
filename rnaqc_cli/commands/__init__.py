"""One module per subcommand, each with a click command named ``command``.

``rnaqc --help`` imports all of them, so they import NumPy and the methods inside functions only.
"""
