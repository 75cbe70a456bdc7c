"""The `init` command, which makes a workspace."""

import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from e1brief.schemas.errors import UsageError

app = typer.Typer()


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if it does not exist.")] = Path(),
    document: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Your living document, or its folder of chapters. It is copied, and gives the keywords.",
        ),
    ] = None,
    topic: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Repeatable. Without it: the document's name, the entries of knowledge/, or `inference`.",
        ),
    ] = None,
    description: Annotated[str | None, typer.Option(metavar="TEXT", help="What the topic covers.")] = None,
    keyword: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A term of the topic. Repeatable.")
    ] = None,
    feed: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="An RSS, Atom or JSON feed. Repeatable.")
    ] = None,
    starter: Annotated[
        bool, typer.Option("--starter", help="Add a set of sources on LLM inference.")
    ] = False,
    language: Annotated[
        Literal["zh", "en"] | None,
        typer.Option(help="The language of the briefs. Without it: the document's, or zh."),
    ] = None,
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="Without it, this machine's.")] = None,
    example: Annotated[
        bool, typer.Option("--example", help="Write the invented example workspace instead.")
    ] = False,
) -> None:
    """Make a workspace with a commented e1brief.toml. Nothing is overwritten."""
    from e1brief.ops.example import FIRST_DAY, LAST_DAY
    from e1brief.ops.scaffold.create import check_folder, create_example, create_workspace
    from e1brief.ops.scaffold.document import read_given
    from e1brief.ops.scaffold.next_steps import account_of
    from e1brief.ops.scaffold.settings import STARTER_TOPIC, machine_zone, new_topic, settings_text
    from e1brief.workers.workspace.settings import documents_in, open_workspace

    quoted = shlex.quote(str(folder))
    check_folder(folder)
    if example:
        if document or topic or description or keyword or feed or starter or timezone:
            raise UsageError("--example has its own settings: it takes no option but --language")
        written = create_example(folder, language or "zh")
        typer.echo(f"Wrote {len(written)} files to {folder}. Their content is invented. Next:")
        typer.echo(f"  e1brief replay {quoted} --date {FIRST_DAY} --to {LAST_DAY} --out out/")
        return
    given = read_given(document, folder, topic[0] if topic else None) if document else None
    documents = {given.topic: given.document.path} if given else documents_in(folder)
    names = topic or list(documents) or [STARTER_TOPIC]
    if len(names) > 1 and (given or description or keyword):
        raise UsageError(
            "--document, --description and --keyword describe one topic: name it with one --topic"
        )
    if given:
        description = description or given.proposal.description
        keyword, language = keyword or list(given.proposal.keywords), language or given.language
    topics = {name: new_topic(name, documents.get(name), description, keyword or ()) for name in names}
    zone = timezone or machine_zone()
    text = settings_text(topics, timezone=zone, language=language or "zh", feeds=feed or (), starter=starter)
    written = create_workspace(folder, text, given.copies if given else {})
    if given:
        typer.echo("\n".join(account_of(given, folder, open_workspace(folder).settings)))
        return
    typer.echo(f"Wrote {', '.join(written)} in {folder}. Next:")
    if not all(table["description"] for table in topics.values()):
        typer.echo("  - Describe each topic in e1brief.toml: that guides what is picked.")
    if not documents.keys() >= topics.keys():
        typer.echo("  - Give each new document in knowledge/ some headings: increments are assigned to them.")
    if not (feed or starter):
        typer.echo("  - Put notes in inbox/<agent>/, or add [[sources]]. `init --starter` offers a set.")
    typer.echo(f"  - `e1brief run {quoted}` publishes what is due, and `serve` does so every night.")
