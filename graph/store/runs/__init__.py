"""Answers and links written back to the graph, and their records."""
