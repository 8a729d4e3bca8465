"""Checks a lab's answers against stored values, and says what is wrong with them.

This package holds no solution, and needs only NumPy and the notebook's own IPython. It is copied
into every handout. The self-check, the Otter tests, the nbgrader cells, `verify` and `grade` all
judge through `assessment.Assessor`.
"""
