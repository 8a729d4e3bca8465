"""An Otter master or an nbgrader source notebook in; a lab's folder out."""
