"""Each platform's grade file: read from its export, and written as its import wants it."""
