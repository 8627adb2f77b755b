"""Interactive panels, each of which connects controls to one method and its charts.

``base`` has their base class, ``controls`` the input widgets, and ``view`` the chart widget.
"""
