"""Regression models of the RIN, with their training, selection and evaluation."""
