"""The names that the manual and the notebooks of release 0.1.0 show keep working."""

import importlib
import inspect
import re
from annotationlib import Format
from pathlib import Path

import pytest

# One `module:name`, `module:function(parameters)` or `module:Class.member` on each line.
ENTRIES = Path(__file__).with_name("api.txt").read_text().splitlines()


def list_positional_parameters(signature):
    return [
        parameter.name
        for parameter in signature.parameters.values()
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD and parameter.name != "self"
    ]


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_released_name_keeps_its_path_and_parameters(entry):
    module_name, path, parameters = re.fullmatch(r"(.+):([\w.]+)(?:\((.*)\))?", entry).groups()
    name, _, member = path.partition(".")
    value = getattr(importlib.import_module(module_name), name)
    if member:
        if member in getattr(value, "__dataclass_fields__", ()):
            return
        value = getattr(value, member)
    if parameters:
        signature = inspect.signature(value, annotation_format=Format.STRING)
        expected_positional = re.findall(r"\w+", parameters.partition("*")[0])
        actual_positional = list_positional_parameters(signature)
        assert actual_positional[: len(expected_positional)] == expected_positional
        assert set(re.findall(r"(?<![*\w])\w+", parameters)) <= signature.parameters.keys()
