"""Pages: the tables, charts and templates that present results."""
