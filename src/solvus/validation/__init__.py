"""Cross-validation, drip-feeding, importance and chemical space."""
