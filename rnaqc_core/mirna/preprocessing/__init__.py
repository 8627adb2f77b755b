"""From raw intensities to a normalised log2 signal, and the detection filters."""
