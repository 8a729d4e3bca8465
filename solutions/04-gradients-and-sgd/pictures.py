"""Pictures for this lab."""
