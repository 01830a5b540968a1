"""What a project holds."""

from dataclasses import dataclass
from typing import Final, Literal

from phraseweave.core.settings import Settings

Verdict = Literal["accepted", "rejected", ""]
ACCEPTED: Final = "accepted"
REJECTED: Final = "rejected"
CorpusKind = Literal["upload", "sample", "served"]
UPLOAD: Final = "upload"
SAMPLE: Final = "sample"
SERVED: Final = "served"


@dataclass(frozen=True)
class Project:
    id: str
    workspace: str
    name: str
    number: int  # tells it from the workspace's others of that name, and stays when they come and go
    kind: CorpusKind
    origin: str  # an upload's fingerprint, a sample's name or a served path
    size: int  # bytes uploaded
    settings: Settings
    opened: float
    revision: int  # rises with every change

    @property
    def label(self) -> str:
        return numbered(self.name, self.number)


@dataclass(frozen=True)
class Decision:
    """It belongs to the phrase, so it outlives any settings."""

    phrase: str
    verdict: Verdict = ""
    note: str = ""


@dataclass(frozen=True)
class ClusterName:
    name: str
    members: tuple[str, ...]  # a sample of them, by which the name finds its cluster again
    size: int | None = None  # of the cluster that was named, if that is known


@dataclass(frozen=True)
class Step:
    """One change in a project's history."""

    id: int
    description: str


def numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name} ({number})"
