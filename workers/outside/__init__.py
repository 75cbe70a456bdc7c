"""Outside services: sources, primary look-ups, the model and delivery."""
