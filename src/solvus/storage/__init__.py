"""The model file, and running a stored network or tree ensemble."""
