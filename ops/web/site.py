"""What the page keeps between requests."""

from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from e1brief.ops.browse.reader import WorkspaceReader
from e1brief.ops.web.guards import Guard


class Site(WorkspaceReader):
    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.guard = Guard()


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


SiteOf = Annotated[Site, Depends(site_of)]
