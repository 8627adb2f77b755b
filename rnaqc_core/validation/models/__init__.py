"""Estimators that predict which genes qPCR will confirm."""
