"""A lab in; its handout, Otter tests and solved notebook out."""
