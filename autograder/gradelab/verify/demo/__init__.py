"""A short lab with a written answer and a plot, and a generated class to mark."""
