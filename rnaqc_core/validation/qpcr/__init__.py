"""Read qPCR plates, average technical replicates and normalise to reference genes."""
