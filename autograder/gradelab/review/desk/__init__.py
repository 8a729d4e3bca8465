"""The marking page: everything in an output folder that needs a person."""
