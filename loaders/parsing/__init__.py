"""From bytes to text, rows and values, for every loader."""
