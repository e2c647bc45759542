"""Cases and results in other programs' forms."""
