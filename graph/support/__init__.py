"""Small tools that know nothing of cases."""
