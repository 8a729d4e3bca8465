"""A submitted file in; the statements that its answers need out. Nothing here runs them."""
