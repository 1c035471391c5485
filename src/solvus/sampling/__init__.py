"""Splits, folds and metrics."""
