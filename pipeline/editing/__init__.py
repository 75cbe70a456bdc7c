"""The dossier, edits and their checks, and the questions from whose answers a model's edit is made."""
