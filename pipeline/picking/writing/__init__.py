"""Writing a chosen story out, and accounting for the rest."""
