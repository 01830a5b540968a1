"""What a project holds."""

from dataclasses import dataclass

from core.settings import Settings

ACCEPTED, REJECTED = "accepted", "rejected"
UPLOAD, SAMPLE, SERVED = "upload", "sample", "served"


@dataclass(frozen=True)
class Project:
    id: str
    workspace: str
    name: str
    kind: str  # UPLOAD, SAMPLE or SERVED
    origin: str  # an upload's fingerprint, a sample's name or a served path
    settings: Settings
    previous: Settings | None  # before the last change
    opened: float
    size: int  # bytes uploaded
    revision: int  # rises with every change to the decisions and names


@dataclass(frozen=True)
class Decision:
    """It belongs to the phrase, so it outlives any settings."""

    phrase: str
    verdict: str = ""  # ACCEPTED, REJECTED or none
    note: str = ""


@dataclass(frozen=True)
class ClusterName:
    name: str
    members: tuple[str, ...]  # a sample of them, by which the name finds its cluster again
