"""A brief as a file: its name, rendering, parsing and audit."""
