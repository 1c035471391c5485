"""COSMO surfaces by calibrated GFN2-xTB. Needs the `xtb` extra."""
