"""Each stored case's nearest cases, and what tells which of them may have changed."""
