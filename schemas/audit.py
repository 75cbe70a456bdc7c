"""What an audit finds in a brief. Its JSON form is a public contract."""

from typing import Literal

from e1brief.schemas.base import Lines, Model

Severity = Literal["error", "warning"]
SEVERITIES: dict[str, Severity] = {
    "count_mismatch": "error",
    "count_out_of_range": "error",
    "arxiv_count_mismatch": "error",
    "window_mismatch": "error",
    "cap_exceeded": "error",
    "status_conflict": "error",
    "duplicate_source": "warning",
    "false_independence": "warning",
    "unreviewed_as_reviewed": "warning",
    "not_a_brief": "warning",
    "missing_file": "error",
    "figure_not_in_source": "error",
    "not_new": "error",
}


class Finding(Model):
    code: str
    severity: Severity
    lines: Lines
    """The first and the last of the lines that disagree. The message names each of them."""
    message: str
