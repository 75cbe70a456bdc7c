"""Writes a brief out. The same brief always gives the same bytes."""

from e1brief.pipeline.brief.render.data import to_json
from e1brief.pipeline.brief.render.html import brief_body, stylesheet, to_html
from e1brief.pipeline.brief.render.markdown import to_markdown
from e1brief.pipeline.brief.render.plain import first_screen

__all__ = ["brief_body", "first_screen", "stylesheet", "to_html", "to_json", "to_markdown"]
