"""Asks an OpenAI-compatible server the editor's questions."""
