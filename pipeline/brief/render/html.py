"""The brief as a self-contained page, or as a body for the web page to embed."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from e1brief.pipeline.brief.render.compose import compose, title_of
from e1brief.pipeline.brief.render.detail import LEVELS
from e1brief.pipeline.brief.render.writer import BriefWriter
from e1brief.pipeline.phrases import translated
from e1brief.pipeline.text.display import one_line
from e1brief.schemas.base import Cite, Language
from e1brief.schemas.brief import Brief, Increment
from e1brief.schemas.phrases import Said


def to_html(brief: Brief) -> str:
    title = title_of(BriefWriter(brief, LEVELS[0], brief.language))
    template = _templates().get_template("page.html")
    return template.render(
        language=brief.language, title=title, style=Markup(stylesheet()), body=brief_body(brief)
    )


def brief_body(
    brief: Brief,
    *,
    language: Language | None = None,
    link: Callable[[Cite, str], str | None] | None = None,
    actions: Callable[[Increment], Markup] | None = None,
    check_actions: Callable[[str], Markup] | None = None,
) -> Markup:
    """An `<article>` with no script and no inline style.

    `link` gives the address of cited lines, from the citation and the id of the part that it stands in.
    `actions` gives what goes in each increment's header, and `check_actions` what follows the id of a thing
    to verify. `language` overrides the brief's own.
    """
    if language and language != brief.language:
        brief = translated(brief, language)
    writer = BriefWriter(brief, LEVELS[0], language or brief.language)
    template = _templates().get_template("brief.html")
    return Markup(
        template.render(
            writer=writer, worded=compose(writer), link=link, actions=actions, check_actions=check_actions
        )
    )


@cache
def stylesheet() -> str:
    return (
        files("e1brief.pipeline.brief.render").joinpath("templates", "brief.css").read_text(encoding="utf-8")
    )


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("e1brief.pipeline.brief.render"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: one_line(value) if type(value) in (str, Said) else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
