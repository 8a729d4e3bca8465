"""Checks a lab's functions against stored numbers, and says what is wrong with them.

This package needs NumPy only and holds no solution. It is copied into every handout, and the
self-check, the Otter tests, the nbgrader cells and `gradelab grade` all judge through it.
"""
