"""How well a compound dissolves, in any solvent at any temperature."""
