"""Molecules, the solvent catalogue and units."""
