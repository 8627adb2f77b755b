"""Options that all the methods' commands share."""

from rnaqc_cli import common
from rnaqc_cli.main import main
from rnaqc_core import expression


def test_numeric_options_reject_nan(run_command, example_arguments, method_name):
    options = [
        parameter.opts[0]
        for parameter in main.get_command(None, method_name).params
        if "float" in parameter.type.name
    ]
    assert options
    for option in options:
        result = run_command(method_name, *example_arguments[method_name], option, "nan")
        assert (result.exit_code, result.stdout) == (1, "")
        assert f"{option} must be a number, got nan" in result.stderr


def test_scale_choices_equal_those_of_the_core():
    assert common.SCALES == expression.SCALES
