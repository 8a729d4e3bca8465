"""Runs student code as a guest: confined, in a child of a warm process that holds no secret."""
