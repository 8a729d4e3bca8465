"""Cells in; results out."""
