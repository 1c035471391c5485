"""Models of one endpoint from structure alone: a consensus of many members."""
