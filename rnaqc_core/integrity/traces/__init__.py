"""Signal processing of one lane: sizing, alignment, segmentation, features and anomalies."""
