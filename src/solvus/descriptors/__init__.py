"""Molecules to arrays, one family a file."""
