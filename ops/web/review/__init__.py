"""The editor's work on a day: how it reads now, what was changed, and the edits that the forms make."""
