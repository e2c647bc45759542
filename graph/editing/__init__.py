"""Changing, merging and checking cases. Nothing here knows of the store."""
