"""Files a brief's increments in the living document (E2). It takes and returns bytes, and opens no file."""
