"""E2 in the workspace: which brief to file, and writing the document safely."""
