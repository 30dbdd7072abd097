"""Simulating games, measuring them, and reporting what was found."""
