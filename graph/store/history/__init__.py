"""Every change to a stored case, recorded so that it can be shown and undone."""
