"""Learners on a table of descriptors, one method a file.

Each has `fit(table, lesson)`, whose result has `predict(table)` and is plain arrays or ONNX: what
one library trains, the base install can run.
"""
