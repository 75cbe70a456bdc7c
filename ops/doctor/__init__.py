"""Checks a set-up, and says how to mend it. It changes nothing."""

from pathlib import Path

from e1brief.ops.doctor import folder, intake, model, services
from e1brief.ops.doctor.diagnosis import Diagnosis
from e1brief.pipeline.text.display import one_line
from e1brief.schemas.errors import UsageError
from e1brief.workers.workspace.settings import open_workspace


def examine(path: Path, *, send_test: bool = False) -> list[Diagnosis]:
    try:
        workspace = open_workspace(path)
    except UsageError as error:
        if not path.is_dir():
            raise
        return [Diagnosis("settings", "error", str(error), "Mend that, then run `e1brief doctor` again.")]
    return [
        *folder.check_settings(workspace),
        *folder.check_documents(workspace),
        *folder.check_inboxes(workspace),
        *intake.check_keywords(workspace),
        *intake.check_sources(workspace),
        *folder.check_side_files(workspace),
        *folder.check_disk(workspace),
        *services.check_ledger(workspace),
        *services.check_sqlite(workspace),
        *services.check_broker(),
        *services.check_pipeline(workspace),
        *model.check_model(workspace.settings.llm),
        *services.check_page(workspace),
        *services.check_deliveries(workspace, send_test=send_test),
    ]


def as_text(diagnoses: list[Diagnosis]) -> str:
    lines = []
    for diagnosis in diagnoses:
        lines.append(f"{diagnosis.level:<8}{diagnosis.check:<11}{one_line(diagnosis.text)}")
        if diagnosis.remedy:
            lines.append(f"{'':<19}→ {one_line(diagnosis.remedy)}")
    return "\n".join(lines)
