"""The input widgets of the panels, all with the same width and label style."""

import math
import tempfile
from collections.abc import Sequence
from importlib import resources
from pathlib import Path, PureWindowsPath
from typing import Any

import anywidget
import ipywidgets
import traitlets

from rnaqc_core import files
from rnaqc_core.typing import PathLike

_LABEL_STYLE = {"description_width": "130px"}
_CONTROL_WIDTH = "350px"


def create_slider(
    label: str, value: float, low: float, high: float, step: float, **options: Any
) -> ipywidgets.Widget:
    """Create a slider.

    Parameters
    ----------
    label
        The text to the left of the slider.
    value
        The initial value.
    low, high
        The range, which is extended if necessary to include `value`.
    step
        The increment.
    **options
        Further arguments of the ipywidgets slider.

    Returns
    -------
    ipywidgets.Widget
        An ``IntSlider`` if `step` is an ``int`` and `value` is integral, else a ``FloatSlider``.
    """
    is_integer = isinstance(step, int) and float(value).is_integer()
    if not is_integer:
        options.setdefault("readout_format", ".3f" if step < 0.01 else ".2f")
    return (ipywidgets.IntSlider if is_integer else ipywidgets.FloatSlider)(
        value=value,
        min=min(low, value),
        max=max(high, value),
        step=step,
        description=label,
        style=_LABEL_STYLE,
        layout={"width": _CONTROL_WIDTH, "flex": "1 1 auto"},  # grow to fill the row
        **options,
    )


def create_dropdown(label: str, value: object, options: Sequence[object]) -> ipywidgets.Dropdown:
    """Create a dropdown menu.

    Parameters
    ----------
    label
        The text to the left of the menu.
    value
        The initially selected value.
    options
        The values, or ``(label, value)`` pairs.

    Returns
    -------
    ipywidgets.Dropdown
        The menu.
    """
    return ipywidgets.Dropdown(
        value=value,
        options=options,
        description=label,
        style=_LABEL_STYLE,
        layout={"width": _CONTROL_WIDTH},
    )


def create_text_box(
    label: str, value: str = "", *, placeholder: str = "", width: str = _CONTROL_WIDTH
) -> ipywidgets.Text:
    """Create a text box whose value changes on Enter or when it loses focus.

    Parameters
    ----------
    label
        The text to the left of the box.
    value
        The initial text.
    placeholder
        The placeholder of the empty box.
    width
        The CSS width, including the label.

    Returns
    -------
    ipywidgets.Text
        The text box.
    """
    return ipywidgets.Text(
        value=value,
        placeholder=placeholder,
        description=label,
        continuous_update=False,
        style=_LABEL_STYLE,
        layout={"width": width},
    )


class _UploadButton(anywidget.AnyWidget):
    """A button that uploads files to a temporary directory, which is deleted on kernel exit."""

    _esm = (resources.files("rnaqc_widgets") / "js" / "upload.js").read_text(encoding="utf-8")
    multiple = traitlets.Bool().tag(sync=True)
    paths = traitlets.List(traitlets.Unicode())
    error = traitlets.Unicode()

    def __init__(self, *, multiple: bool) -> None:
        super().__init__(multiple=multiple)
        self._directories: list[tempfile.TemporaryDirectory[str]] = []
        self._pending_paths: list[Path] = []
        self.on_msg(self._handle_upload_message)

    def _handle_upload_message(
        self, _: object, message: dict[str, Any], buffers: list[memoryview]
    ) -> None:
        """Process and acknowledge one message from ``upload.js``.

        An upload is a ``start`` message with the file names and their ``total`` size, one
        ``index`` message per chunk, and an ``end`` message.
        """
        self.error = ""
        try:
            if message.get("total", 0) > files.MAX_BYTES:
                self.error = (
                    f"An upload is limited to {files.MAX_BYTES // 2**20:,} MB, got "
                    f"{math.ceil(message['total'] / 2**20):,} MB; type the file's path instead."
                )
            elif "start" in message:
                self._directories.append(tempfile.TemporaryDirectory(prefix=files.UPLOAD_PREFIX))
                directory = Path(self._directories[-1].name)
                self._pending_paths = [
                    directory / PureWindowsPath(name).name for name in message["start"]
                ]
                for path in self._pending_paths:
                    path.touch(exist_ok=False)
            elif "index" in message:
                with self._pending_paths[message["index"]].open("ab") as stream:
                    stream.write(buffers[0])
            else:
                self.paths = [str(path) for path in self._pending_paths]
        except OSError as error:
            self.error = f"The upload cannot be stored: {error.strerror}"
        self.send({"ok": not self.error})


class FileInput(ipywidgets.HBox):  # type: ignore[misc]
    """A text box for paths, with an upload button.

    Parameters
    ----------
    label
        The text to the left of the box.
    value
        The initial path or paths.
    placeholder
        The placeholder of the empty box.
    multiple
        Whether to accept several paths, typed with ``;`` between them. Files that are uploaded
        together are stored in one directory.

    Attributes
    ----------
    value
        The path, or an empty string. With `multiple`, a list of paths.
    upload
        The upload button, whose ``error`` is the message of a failed upload.
    """

    value = traitlets.Any()

    def __init__(
        self,
        label: str,
        value: PathLike | Sequence[PathLike] | None = None,
        *,
        placeholder: str = "a path, or upload a file",
        multiple: bool = False,
    ) -> None:
        self._is_multiple = multiple
        self._text_box = create_text_box(label, placeholder=placeholder, width="608px")
        self.upload = _UploadButton(multiple=multiple)
        super().__init__([self._text_box, self.upload])
        self.value = value or []
        self._text_box.observe(self._handle_text_change, "value")
        self.upload.observe(lambda change: self.set_trait("value", change["new"]), "paths")

    @traitlets.validate("value")
    def _normalise_value(self, proposal: traitlets.Bunch) -> str | list[str]:
        """Convert an assigned value to strings, and display it in the text box."""
        value = proposal["value"] or []
        paths = [str(path) for path in (value if isinstance(value, list | tuple) else [value])]
        self._displayed_text = "; ".join(paths)
        self._text_box.value = self._displayed_text
        return paths if self._is_multiple else self._displayed_text

    def _handle_text_change(self, change: dict[str, str]) -> None:
        """Parse typed text into `value`, unless the change came from assigning `value`."""
        if change["new"] != self._displayed_text:
            parts = change["new"].split(";") if self._is_multiple else [change["new"]]
            # "Copy as path" on Windows adds the quotation marks.
            self.value = [path for part in parts if (path := part.strip().strip('"'))]
