"""Puts a topic's day together, and finds its brief."""
