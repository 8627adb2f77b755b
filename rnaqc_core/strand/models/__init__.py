"""The classifiers, their training, and their evaluation on the benchmark."""
