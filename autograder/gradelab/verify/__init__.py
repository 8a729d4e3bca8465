"""Proves that a lab's checks are sound before it goes out."""
