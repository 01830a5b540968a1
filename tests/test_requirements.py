from pathlib import Path

import pytest
from packaging.requirements import Requirement

LINES = (Path(__file__).parents[1] / "requirements.txt").read_text().splitlines()
INTEL_MAC, LINUX = ({"sys_platform": each, "platform_machine": "x86_64"} for each in ("darwin", "linux"))


@pytest.mark.parametrize(
    ("name", "version", "machine", "allowed"),
    [
        ("numba", "0.63", INTEL_MAC, False),  # it has no wheel
        ("numba", "0.62.1", INTEL_MAC, True),
        ("numba", "0.63", LINUX, True),
        ("chardet", "7.2.0", LINUX, False),  # it misreads Windows-1252
    ],
)
def test_versions_that_fail_are_ruled_out(name, version, machine, allowed):
    own = [each for each in map(Requirement, LINES) if each.name == name]
    assert all(version in each.specifier for each in own if not each.marker or each.marker.evaluate(machine)) == allowed
