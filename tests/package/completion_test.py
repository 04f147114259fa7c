#!/usr/bin/env python3
"""Presses Tab in a real shell. Usage: completion_test.py bash|zsh FOLDER_OF_COMPLETIONS"""
import os
import pty
import subprocess
import sys
import tempfile
from pathlib import Path

# What is typed, and the arguments that limn then receives.
CASES = [
    ("outl\t", "outline"),
    ("--vers\t", "--version"),
    ("help matt\t", "help matte"),
    ("rim --sele\t x", "rim --select x"),
    ("rim --no-occ\t", "rim --no-occlusion"),
    ("rim --type ha\t", "rim --type half"),
    ("rim --type=ha\t", "rim --type=half"),
    ("rim --type=\tX", "rim --type=X"),
    ("rim sho\t", "rim shot one.exr"),
    ("rim --depth sho\t", "rim --depth shot one.exr"),
    ("rim --mix sho\t", "rim --mix sho"),
    ("rim --tolera\t", "rim --tolera"),
    ("compare --tolera\t 0", "compare --tolerance 0"),
]
SHELLS = {
    "bash": (["bash", "--norc", "-i"], 'source "$COMPLETIONS/limn.bash"'),
    "zsh": (["zsh", "-f", "-i"], 'fpath=("$COMPLETIONS" $fpath); autoload compinit; compinit -u -D'),
}


def type_lines(command: list[str], lines: list[str], folder: str, completions: str) -> str:
    """Types each line once the shell's line editor is ready for it, and returns what the terminal showed."""
    ready = b"\x1b[?2004h"  # Both shells turn on bracketed paste before they read a line.
    terminal, device = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "HOME": folder, "TERM": "xterm", "COMPLETIONS": completions}
    shown = b""
    with subprocess.Popen(["setsid", "--ctty", *command], stdin=device, stdout=device, stderr=device, cwd=folder,
                          env=environment):
        os.close(device)
        for done, line in enumerate([*lines, "exit"]):
            while shown.count(ready) <= done:
                shown += os.read(terminal, 65536)
            os.write(terminal, line.encode() + b"\n")
    return shown.decode(errors="replace")


def main(shell: str, completions: str) -> None:
    command, load = SHELLS[shell]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "shot one.exr").touch()
        lines = [load, 'limn() { echo "$*" >>received; }', *(f"limn {typed}" for typed, _ in CASES)]
        shown = type_lines(command, lines, folder, completions)
        received = Path(folder, "received").read_text().splitlines()
    wrong = [(case, got) for case, got in zip(CASES, received, strict=True) if got != case[1]]
    if wrong:
        sys.exit(f"{shown}\nWrong completions: {wrong}")


if __name__ == "__main__":
    main(*sys.argv[1:])
