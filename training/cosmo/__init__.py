"""Rebuilds the shipped parts of the COSMO model; docs/cosmo.md gives the order."""
