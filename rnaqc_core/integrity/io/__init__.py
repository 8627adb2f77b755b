"""Readers for the instruments' file formats, and a writer for Bioanalyzer XML."""
