"""Reads briefs, previews, stories and cited lines for the page and for MCP."""
