"""Arrays or graphs to numbers, one method a file."""
