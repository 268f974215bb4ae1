"""The checks that hold for every dialect."""
