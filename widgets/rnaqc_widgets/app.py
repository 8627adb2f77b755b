"""All panels on one page, for users who write no code."""

from typing import Any

import ipywidgets

import rnaqc_widgets
from rnaqc_widgets import render

# Tab title -> (panel class name, heading). The classes are imported when their tab is opened.
_TABS = {
    "Integrity": ("IntegrityPanel", "Is the extracted RNA intact?"),
    "Degradation": ("DegradationPanel", "What does degradation do to a trace?"),
    "microRNA": ("MirnaPanel", "What did the Agilent microRNA arrays measure?"),
    "Expression": ("SnrPanel", "Can this study, and each sample in it, be trusted?"),
    "qPCR": ("ValidationPanel", "Which hits will qPCR confirm?"),
    "Strand": ("StrandPanel", "Which strand does this structured RNA lie on?"),
    "Study": ("StudyPanel", "Which samples should be dropped or redone?"),
}


class App(ipywidgets.Tab):  # type: ignore[misc]
    """A widget with one tab per panel, which ``rnaqc app`` serves as a web page.

    Each panel is created, with its example data, when its tab is first selected.

    Attributes
    ----------
    titles
        The titles of the tabs.
    selected_index
        The index of the visible tab. Assign to it to switch tabs.

    Examples
    --------
    >>> from rnaqc_widgets import App
    >>> App().titles
    ('Integrity', 'Degradation', 'microRNA', 'Expression', 'qPCR', 'Strand', 'Study')
    """

    def __init__(self) -> None:
        pages = [ipywidgets.VBox([ipywidgets.HTML("Loading the example…")]) for _ in _TABS]
        super().__init__(pages, titles=list(_TABS))
        self._loaded_indices: set[int] = set()
        self.observe(lambda _: self._load_selected_tab(), "selected_index")
        self._load_selected_tab()

    def _load_selected_tab(self) -> None:
        """Replace the selected tab's placeholder with its heading and panel, once."""
        if self.selected_index in self._loaded_indices:
            return
        self._loaded_indices.add(self.selected_index)
        class_name, question = list(_TABS.values())[self.selected_index]
        heading = ipywidgets.HTML(render.format_text_html(question, style="font-size:1.3em"))
        panel = getattr(rnaqc_widgets, class_name)()
        self.children[self.selected_index].children = [heading, panel]

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return super()._repr_mimebundle_(**options) | {"text/plain": f"Panels: {', '.join(_TABS)}"}
