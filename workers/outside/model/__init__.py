"""Asks an OpenAI-compatible server our questions for the model."""
