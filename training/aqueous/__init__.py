"""The models of solubility in water, and of two assays."""
