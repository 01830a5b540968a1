"""One file that carries a project to another machine: a zip of project.json and the corpus's files."""

import io
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass
from typing import Any

from phraseweave.core.corpus.readers.package import read_member
from phraseweave.core.corpus.samples import catalog, sample_source
from phraseweave.core.corpus.sources import Source, from_bytes
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.limits import MB, enforce
from phraseweave.core.settings import Settings
from phraseweave.core.workspace.formats import format_1_settings, format_1_size
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, ClusterName, Decision

FORMAT = 2
SUFFIX = ".phraseweave"
_MANIFEST = "project.json"


@dataclass(frozen=True)
class Portable:
    name: str
    sample: str  # if the corpus is one; otherwise it is in `files`
    files: dict[str, bytes]
    settings: Settings
    decisions: list[Decision]
    names: list[ClusterName]

    def source(self) -> Source:
        return sample_source(self.sample) if self.sample else from_bytes(self.name, self.files)


def write_project(project: Portable) -> bytes:
    manifest = {
        "format": FORMAT,
        "name": project.name,
        "sample": project.sample,
        "files": list(project.files),
        "settings": project.settings.values(),
        "decisions": list(map(asdict, project.decisions)),
        "cluster_names": list(map(asdict, project.names)),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=1))
        for number, data in enumerate(project.files.values()):
            archive.writestr(f"files/{number}", data)
    return buffer.getvalue()


def read_project(data: bytes, name: str) -> Portable:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        enforce("MAX_FILES", len(archive.infolist()) - 1, name, "files")
        enforce("MAX_TEXT_MB", sum(each.file_size for each in archive.infolist()) / MB, name, "MB after unpacking")
        manifest = json.loads(read_member(archive, archive.getinfo(_MANIFEST)))
        if manifest["format"] > FORMAT:
            raise InputError(f"{name} was saved by a newer Phraseweave. Upgrade to open it.")
        decisions = [
            Decision(str(each["phrase"]), each["verdict"], str(each["note"])) for each in manifest["decisions"]
        ]
        if any(each.verdict not in (ACCEPTED, REJECTED, "") for each in decisions):
            raise ValueError("unknown verdict")
        if manifest["sample"] and manifest["sample"] not in catalog():
            raise InputError(f"{name} needs the sample “{manifest['sample']}”, which this Phraseweave does not have.")
        settings = dict(manifest["settings"])
        return Portable(
            str(manifest["name"]),
            str(manifest["sample"]),
            {
                str(file): read_member(archive, archive.getinfo(f"files/{number}"))
                for number, file in enumerate(manifest["files"])
            },
            Settings().change(format_1_settings(settings) if manifest["format"] == 1 else settings),
            decisions,
            [_cluster_name(each, manifest["format"]) for each in manifest["cluster_names"]],
        )
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} is damaged, or is not a Phraseweave project. Nothing was changed.") from error


def _cluster_name(saved: dict[str, Any], format: int) -> ClusterName:
    size = format_1_size(saved["members"]) if format == 1 else saved["size"]
    return ClusterName(str(saved["name"]), tuple(map(str, saved["members"])), None if size is None else int(size))
