"""Auto-graded Python labs: build them, prove them sound, grade a class."""
