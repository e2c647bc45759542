"""A whole base in one file."""
