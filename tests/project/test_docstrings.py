"""Public functions document their parameters and results, which ruff's rules do not require."""

import importlib
import inspect
import re
from annotationlib import Format

import pytest

import rnaqc_core
from rnaqc_widgets import charts

NAMESPACES = [
    *(f"rnaqc_core.{name}" for name in rnaqc_core.__all__),
    "rnaqc_core.snr.experiments",
    "rnaqc_core.snr.faults",
    "rnaqc_widgets",
    "rnaqc_widgets.theme",
    *(f"rnaqc_widgets.charts.{name}" for name in charts.__all__),
]
ENTRY_POINTS = [
    "integrity.score",
    "mirna.assess",
    "snr.assess",
    "strand.score",
    "study.assess",
    "validation.rank",
]


def iter_public_functions(namespace):
    module = importlib.import_module(namespace)
    names = getattr(module, "__all__", None) or [
        name
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == namespace and not name.startswith("_")
    ]
    for name in names:
        value = getattr(module, name)
        if inspect.isfunction(value):
            yield name, value
        elif inspect.isclass(value):
            for member_name in vars(value):
                member = getattr(value, member_name, None)
                if hasattr(member, "__code__") and not member_name.startswith("_"):
                    yield f"{name}.{member_name}", member


def list_undocumented(function):
    docstring = inspect.getdoc(function) or ""
    signature = inspect.signature(function, annotation_format=Format.STRING)
    section = docstring.partition("Parameters\n----------\n")[2]
    documented = re.findall(r"\w+", " ".join(re.findall(r"(?m)^[*\w].*", section)))
    missing = [name for name in signature.parameters if name not in (*documented, "self")]
    if signature.return_annotation != "None" and not re.search(r"(Returns|Yields)\n-", docstring):
        missing.append("Returns")
    return missing


@pytest.mark.parametrize("namespace", NAMESPACES)
def test_public_functions_document_parameters_and_results(namespace):
    undocumented = {
        name: missing
        for name, function in iter_public_functions(namespace)
        if (missing := list_undocumented(function))
    }
    assert undocumented == {}


@pytest.mark.parametrize("name", ENTRY_POINTS)
def test_each_entry_point_has_an_example(name):
    method, function = name.split(".")
    assert ">>> " in getattr(getattr(rnaqc_core, method), function).__doc__
