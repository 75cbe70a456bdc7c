"""Serves briefs, previews, stories and cited lines to the page and to MCP. It writes nothing."""
