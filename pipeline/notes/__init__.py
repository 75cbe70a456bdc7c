"""Reading notes: from bytes to items, by structure alone."""
