"""Which records are of the same event."""
