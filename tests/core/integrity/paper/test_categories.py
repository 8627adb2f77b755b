from rnaqc_core import integrity


def test_reconstructed_traces_correlate_with_the_real_traces(data_directory):
    real_traces, sketched_traces = (
        integrity.category_examples(download=download).traces for download in (True, False)
    )
    assert (real_traces.corrwith(sketched_traces, axis=1).loc[7:] > 0.85).all()
