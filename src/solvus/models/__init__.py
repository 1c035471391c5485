"""Priors over solute, solvent and temperature, their residual process, and recipes."""
