"""The sample sheet, and the files that it names."""
