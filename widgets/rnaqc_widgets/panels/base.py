"""The base class of the panels: control callbacks, error display and exports."""

import functools
import warnings
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import ipywidgets
import pandas as pd

from rnaqc_core import files, tables
from rnaqc_core.errors import RnaqcError, RnaqcWarning
from rnaqc_core.typing import PathLike
from rnaqc_widgets import render, theme
from rnaqc_widgets.panels.controls import FileInput
from rnaqc_widgets.panels.view import ChartView

type Controls = Mapping[str, ipywidgets.Widget]

#: The CSS class of a panel's message while it reports an exception other than `RnaqcError`.
UNEXPECTED_ERROR_CLASS = "rnaqc-unexpected-error"
_MAX_DISPLAYED_ROWS = 50
_ERROR_STYLE = f"border-left:4px solid {theme.RED};padding-left:8px;font-weight:bold"


def _raise_on_panel_error[Result](method: Callable[[Panel], Result]) -> Callable[[Panel], Result]:
    """Decorate a panel method to raise the panel's error instead of returning stale results."""

    @functools.wraps(method)
    def call_method(panel: Panel) -> Result:
        if panel.error:
            raise RnaqcError(panel.error)
        return method(panel)

    return call_method


class Panel(ipywidgets.VBox):  # type: ignore[misc]
    """A widget with controls above an interactive chart and a table.

    A subclass passes its controls by name, and implements :meth:`compute_results`,
    :meth:`build_chart`, :meth:`table` and :meth:`summary`. ``panel[name]`` is a control's value.

    Parameters
    ----------
    inputs
        Files and settings. A change recomputes the results and rebuilds the chart.
    thresholds
        Cut-offs. A change only sends :meth:`get_live_values` to the existing chart.
    views
        Display options, which are not among the `parameters`. A change rebuilds the chart.

    Attributes
    ----------
    name
        The method's name, which is also the name of exported files.
    controls
        Every control by name. Assigning to a control's ``value`` updates the panel.
    error
        The error message that is displayed in place of the results, or an empty string.
    view
        The chart widget.
    """

    name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for method_name in vars(cls).keys() & {"table", "summary"}:
            setattr(cls, method_name, _raise_on_panel_error(getattr(cls, method_name)))

    def __init__(
        self, *, inputs: Controls, thresholds: Controls, views: Controls | None = None
    ) -> None:
        theme.use()
        self.controls = {**inputs, **thresholds, **(views or {})}
        self.error = ""
        self.view = ChartView()
        self._parameter_names = [*inputs, *thresholds]
        self._warning_messages: list[str] = []
        self._is_running_steps = False
        self._has_results = False
        self._message_html, self._summary_html, self._table_html = (
            ipywidgets.HTML() for _ in range(3)
        )
        for widget in (self._message_html, self._summary_html):
            widget.layout.max_width = "720px"
        self._message_html.add_class("rnaqc-message")
        self._results_box = ipywidgets.VBox(
            [self._summary_html, self.view, self._table_html, self._create_download_buttons()]
        )
        rows = [
            ipywidgets.Box(list(group), layout={"flex_flow": "row wrap", "max_width": "720px"})
            for group in (inputs.values(), (views or {}).values(), thresholds.values())
        ]
        super().__init__([*rows, self._message_html, self._results_box])

        for group, callback in (
            (inputs, self.reload_inputs),
            (views, self.redraw_chart),
            (thresholds, self.apply_thresholds),
        ):
            for control in (group or {}).values():
                control.observe(lambda _, callback=callback: callback(), "value")
                if isinstance(control, FileInput):
                    control.upload.observe(
                        lambda change: self._show_status_message(change["new"] or self.error),
                        "error",
                    )
        self.reload_inputs()

    def compute_results(self) -> None:
        """Read the inputs, run the method, and store its results on the panel."""
        raise NotImplementedError

    def build_chart(self) -> theme.Chart:
        """Build the chart of the stored results.

        Returns
        -------
        altair.TopLevelMixin
            A chart with a parameter or named data set for each key of :meth:`get_live_values`.
        """
        raise NotImplementedError

    def get_live_values(self) -> Mapping[str, object]:
        """Return the chart's values that depend on the thresholds.

        Returns
        -------
        Mapping
            By name, a DataFrame for each named data set and a value for each parameter.
        """
        return {}

    def table(self) -> pd.DataFrame:
        """Return the results at the current thresholds.

        Returns
        -------
        pandas.DataFrame
            All rows of the table, of which the panel displays the first 50.

        Raises
        ------
        RnaqcError
            If the panel displays an error.
        """
        raise NotImplementedError

    def summary(self) -> str:
        """Describe the results at the current thresholds.

        Returns
        -------
        str
            The plain text that the panel displays above its chart.

        Raises
        ------
        RnaqcError
            If the panel displays an error.
        """
        raise NotImplementedError

    def has_object_input(self) -> bool:
        """Return whether the current data was passed as a Python object.

        Returns
        -------
        bool
            True if the data has no path that `parameters` could name.
        """
        return False

    def __getitem__(self, name: str) -> Any:
        value = self.controls[name].value
        # Remove a slider's rounding error: a RIN of 6.1 would fail a minimum of 6.1000000000000005.
        return float(f"{value:.12g}") if isinstance(value, float) else value

    @property
    def parameters(self) -> dict[str, Any]:
        """The inputs and thresholds, as papermill parameters of the method's analysis notebook.

        Raises
        ------
        RnaqcError
            If the data was passed as a Python object, and so has no path.

        Examples
        --------
        >>> from rnaqc_widgets import SnrPanel
        >>> panel = SnrPanel()
        >>> panel.controls["max_noise"].value = 2.5
        >>> panel.parameters["max_noise"]
        2.5
        """
        if self.has_object_input():
            raise RnaqcError(
                "parameters must name input files, but this panel's data is a Python object"
            )
        return {name: self[name] for name in self._parameter_names}

    def export(self, folder: PathLike) -> None:
        """Write the table as TSV, and the chart as SVG, PNG and PDF.

        Parameters
        ----------
        folder
            The output directory, which is created if necessary.

        Raises
        ------
        RnaqcError
            If the panel displays an error, or if a file other than an unedited earlier export
            would be overwritten. Nothing is written in either case.

        Examples
        --------
        >>> import pathlib, tempfile
        >>> from rnaqc_widgets import SnrPanel
        >>> with tempfile.TemporaryDirectory() as directory:
        ...     SnrPanel().export(directory)
        ...     print(sorted(path.name for path in pathlib.Path(directory).glob("snr.*")))
        ['snr.pdf', 'snr.png', 'snr.svg', 'snr.tsv']
        """
        if self.error:
            raise RnaqcError(self.error)
        svg = render.to_svg(self.view.get_spec())
        with files.stage_results(folder, f"panel-{self.name}") as staging_directory:
            tables.write_table(self.table(), staging_directory / f"{self.name}.tsv")
            for file_format in render.FORMATS:
                render.save_figure(svg, staging_directory / f"{self.name}.{file_format}")

    def reload_inputs(self) -> None:
        """Recompute the results and rebuild the chart; the callback of the `inputs`."""
        if not self._is_running_steps:
            self._has_results, self._warning_messages = False, []
            self._message_html.value = render.format_text_html("Working…")
            self._run_steps(
                self._refresh_results, self._refresh_chart, self._refresh_summary_and_table
            )

    def redraw_chart(self) -> None:
        """Rebuild the chart from the stored results; the callback of the `views`."""
        if self._has_results:
            self._run_steps(self._refresh_chart, self._refresh_summary_and_table)

    def apply_thresholds(self) -> None:
        """Update the existing chart and the table; the callback of the `thresholds`."""
        if self.error:
            self.redraw_chart()
        else:
            self._run_steps(
                lambda: self.view.update_values(self.get_live_values()),
                self._refresh_summary_and_table,
            )

    def _refresh_results(self) -> None:
        self.compute_results()
        self._has_results = True

    def _refresh_chart(self) -> None:
        self.view.show_chart(self.build_chart(), self.get_live_values())

    def _refresh_summary_and_table(self) -> None:
        self._summary_html.value = render.format_text_html(self.summary(), style="line-height:1.5")
        self._table_html.value = render.format_table_html(
            self.table(), rows=_MAX_DISPLAYED_ROWS, height=220
        )

    def _run_steps(self, *steps: Callable[[], None]) -> None:
        """Run `steps` and display their warnings or error, which a callback would lose."""
        # Ignore re-entrant calls: a step may set a control, such as a menu of the new samples.
        if self._is_running_steps:
            return
        self._is_running_steps, self.error = True, ""
        is_unexpected_error = False
        with warnings.catch_warnings(record=True) as records:
            warnings.simplefilter("always", RnaqcWarning)
            try:
                for step in steps:
                    step()
            except RnaqcError as error:
                self.error = str(error)
            except Exception as error:
                self.error = f"Unexpected {type(error).__name__}: {error}"
                is_unexpected_error = True
            finally:
                self._is_running_steps = False
        self._warning_messages += [
            str(record.message) for record in records if record.category is RnaqcWarning
        ]
        # Hide stale results, which would appear to belong to the input that failed.
        self._results_box.layout.display = "none" if self.error else None
        self._show_status_message(self.error)
        set_class = (
            self._message_html.add_class if is_unexpected_error else self._message_html.remove_class
        )
        set_class(UNEXPECTED_ERROR_CLASS)

    def _show_status_message(self, error: str) -> None:
        """Display `error`, or the accumulated warnings if it is empty."""
        warning_text = "\n".join(dict.fromkeys(self._warning_messages))
        text, style = (error, _ERROR_STYLE) if error else (warning_text, "opacity:0.75")
        self._message_html.value = text and render.format_text_html(
            text, style=f"line-height:1.5;{style}"
        )

    def _handle_download_click(self, file_format: str, _button: ipywidgets.Button) -> None:
        def send_file() -> None:
            if file_format == "tsv":
                content = tables.format_table(self.table()).encode()
            else:
                content = render.convert_svg(render.to_svg(self.view.get_spec()), file_format)
            self.view.send_download(f"{self.name}.{file_format}", content)

        # A click during loading is queued, so it can arrive after the load has failed.
        if not self.error:
            self._run_steps(send_file)

    def _create_download_buttons(self) -> ipywidgets.HBox:
        buttons = []
        for file_format in ("tsv", *render.FORMATS):
            label = f"Save {'table' if file_format == 'tsv' else 'figure'} ({file_format.upper()})"
            button = ipywidgets.Button(description=label)
            button.on_click(functools.partial(self._handle_download_click, file_format))
            buttons.append(button)
        return ipywidgets.HBox(buttons)

    def _repr_mimebundle_(self, **options: Any) -> render.Bundle:
        """Add a PNG of the chart, for viewers without a kernel such as GitHub."""
        data = super()._repr_mimebundle_(**options)
        if self.error:
            return data | {"text/plain": self.error}, {}
        png_data, metadata = render.build_png_bundle(render.to_svg(self.view.get_spec()))
        return data | png_data | {"text/plain": self.summary()}, metadata
