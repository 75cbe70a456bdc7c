"""Files briefs in the living document (E2): finds the brief to file, and writes the document safely."""
