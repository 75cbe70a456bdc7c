"""What stephen does: closes windows, gathers their notes, and publishes one brief a topic and day."""
