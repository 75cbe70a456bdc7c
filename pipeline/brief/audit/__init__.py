"""Audits a brief by anyone. A false alarm costs more than a miss, so what is unclear passes."""

from e1brief.pipeline.brief.audit.caps import check_caps
from e1brief.pipeline.brief.audit.claims import finding
from e1brief.pipeline.brief.audit.counts import check_counts
from e1brief.pipeline.brief.audit.files import check_duplicates
from e1brief.pipeline.brief.audit.grounding import AuditedWorkspace, check_grounding
from e1brief.pipeline.brief.audit.origins import check_independence, check_review
from e1brief.pipeline.brief.audit.papers import check_papers
from e1brief.pipeline.brief.audit.status import check_status
from e1brief.pipeline.brief.audit.window import check_window
from e1brief.pipeline.brief_parser.parse import parse_brief
from e1brief.pipeline.text.cues import NO_CUES
from e1brief.pipeline.text.limits import Unreadable
from e1brief.schemas.audit import Finding

__all__ = ["AuditedWorkspace", "audit"]

CHECKS = (
    check_counts, check_papers, check_window, check_caps, check_status, check_duplicates, check_independence,
    check_review,
)  # fmt: skip


def audit(text: str, workspace: AuditedWorkspace | None = None) -> list[Finding]:
    """The findings in the order of their lines. A workspace adds its cues and is checked too."""
    try:
        brief = parse_brief(text, workspace.cues if workspace else NO_CUES)
    except Unreadable as refusal:
        return [finding("not_a_brief", f"nothing was checked, because {refusal}")]
    findings = [found for check in CHECKS for found in check(brief)]
    if workspace is not None:
        findings += check_grounding(brief, workspace)
    return sorted(dict.fromkeys(findings), key=lambda found: (found.lines, found.code))
