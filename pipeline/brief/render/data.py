"""The brief as JSON, and the schema of that JSON."""

import json

from e1brief.schemas.brief import Brief


def to_json(brief: Brief) -> str:
    return brief.model_dump_json(indent=1) + "\n"


def json_schema() -> str:
    """The text of `docs/brief.schema.json`."""
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **Brief.model_json_schema(mode="serialization"),
    }
    return json.dumps(schema, indent=2, ensure_ascii=False) + "\n"
