"""The base as retrieval needs it, and its cache."""
