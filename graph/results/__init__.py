"""Answers, fits, and how predictions did."""
