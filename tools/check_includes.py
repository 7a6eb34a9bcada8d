"""Checks that includes point one way, as docs/architecture.md says."""

from __future__ import annotations

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Each folder may include these, and whatever they may.
USES: dict[str, list[str]] = {
    "core/numerics": [],
    "core/inference": ["core/numerics"],
    "core/color": ["core/inference"],
    "core/simulation": ["core/color"],
    "core/synthesis": ["core/numerics"],
    "core/records": ["core/color", "core/synthesis"],
    "server/storage": ["core/records"],
    "server/sessions": ["server/storage"],
    "server/rpc": ["server/sessions"],
    "server/http": ["server/rpc"],
    "server/app": ["server/http", "client/terminal"],
    "client/terminal": ["core/numerics"],
    "client/cpp": ["core/records"],
    "client/flags": ["client/cpp", "client/terminal"],
    "client/display": ["client/flags", "core/simulation"],
    "client/cli": ["client/flags", "core/simulation"],
}
# The mathematics has no messages, network, database, logging, clock or files.
NOT_IN_MATHEMATICS = re.compile(
    r"conescope/v1|google/|grpc|sqlite|libpq|spdlog|chrono|absl/time|fstream|filesystem"
)


def reachable(folder: str) -> set[str]:
    return {folder}.union(*map(reachable, USES[folder]))


def main() -> int:
    faults = []
    for path in sorted(
        path for top in ("core", "server", "client") for path in (ROOT / top).glob("*/*")
    ):
        if path.suffix not in {".h", ".cc"}:
            continue
        folder = str(path.parent.relative_to(ROOT))
        mathematics = folder.startswith("core/") and folder != "core/records"
        for name in re.findall(r'^#include ["<](.*)[">]', path.read_text(), re.MULTILINE):
            ours = name.split("/")[0] in {"core", "server", "client", "tests"}
            if (ours and str(Path(name).parent) not in reachable(folder)) or (
                mathematics and NOT_IN_MATHEMATICS.search(name)
            ):
                faults.append(f"{path.relative_to(ROOT)} may not include {name}")
    print("\n".join(faults) or "includes point one way")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
