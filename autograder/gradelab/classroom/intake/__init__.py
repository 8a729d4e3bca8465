"""Paths, archives and LMS downloads in; one `Submission` per attempt out."""
