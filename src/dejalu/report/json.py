"""The result as JSON."""

import json
from typing import Any

from dejalu.result import Compared, Findings

FORMAT = 1


def render_json(findings: Findings) -> str:
    content = {
        "format": FORMAT,
        "signature": findings.signature,
        "compared": with_summary(findings.compared),
        "documents": findings.documents,
        "groups": findings.groups,
        "skipped": findings.skipped,
        "partly_read": findings.partly_read,
    }
    # Escaped to ASCII, so that it reads the same in any console and holds no control codes.
    return json.dumps(content, default=fields_of) + "\n"


def with_summary(compared: Compared) -> dict[str, object]:
    return {**fields_of(compared), "summary": str(compared)}


def fields_of(record: Any) -> dict[str, object]:
    """Several times faster than `dataclasses.asdict`, which copies everything it meets."""
    return {name: getattr(record, name) for name in record.__slots__}
