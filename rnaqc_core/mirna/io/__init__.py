"""Readers and writers of Agilent scanner files and targets tables."""
