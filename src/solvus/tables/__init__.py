"""Users' files in and out: formats, column recognition and per-row status."""
