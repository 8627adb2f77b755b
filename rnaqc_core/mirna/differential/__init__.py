"""Designs, contrasts and moderated tests of differential expression."""
