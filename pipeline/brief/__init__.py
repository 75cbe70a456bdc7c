"""Writes a brief out as Markdown, HTML, JSON or plain text, and audits a written one."""
