#!/usr/bin/env python3
"""A small driver to copy: conescope-display --device driver --session NAME -- ./example_driver.py

It prints the lights where a real driver would send them to a device, and reads answers from the
terminal, or one a line from the file named as its argument. Standard output is for replies only.
"""

from __future__ import annotations

import json
import sys
import time
from typing import Any, TextIO


def show(name: str, light: dict[str, Any]) -> None:
    """Replace this with your device's call. `levels` has the same as whole numbers."""
    print(f"{name:>10}:", *(f"{value:.3f}" for value in light["settings"]), file=sys.stderr)


def obey(command: dict[str, Any], keys: TextIO) -> dict[str, Any]:
    if command["command"] != "stimulus":
        if command["command"] == "message":
            print(command["text"], file=sys.stderr)
        time.sleep(command["durationMs"] / 1000)
        return {}
    show("background", command["background"])
    for position, patch in enumerate(command["patches"], start=1):
        show(f"patch {position}", patch)
    onset = time.monotonic()
    key = keys.readline().strip()
    if key in {"", "q"}:
        return {"quit": True}
    if key not in {"1", "2", "3"}:
        return {"spoilt": "another key was pressed"}
    return {"position": int(key), "responseTimeMs": 1000 * (time.monotonic() - onset)}


def main() -> None:
    with open(sys.argv[1] if len(sys.argv) > 1 else "/dev/tty", encoding="utf-8") as keys:
        for line in sys.stdin:
            print(json.dumps(obey(json.loads(line), keys)), flush=True)


if __name__ == "__main__":
    main()
