from dataclasses import replace

from rnaqc_core import mirna


def test_a_fault_marks_real_arrays_as_simulated_once(mirna_arrays):
    arrays = replace(mirna_arrays, name="study", is_simulated=False)
    for sample in ("A_1", "B_1"):
        arrays = mirna.simulate_fault(arrays, sample, "smear")
        assert (arrays.name, arrays.is_simulated) == ("study with a simulated fault", True)
