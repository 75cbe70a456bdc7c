"""Which stories deserve a place: relevance, importance, novelty and variety."""
