#!/usr/bin/python3
"""Times a program of 10,000 small launches alone and while it is recorded, and then the check of the recording.

Usage: capture.py BUILD_FOLDER [SCENE...]. The scenes are "repeats" (all alike) and "steps" (all different).
"""
import pathlib
import subprocess
import sys
import tempfile
import time

PROGRAMS = pathlib.Path(__file__).resolve().parent.parent / "capture/programs"
RUNS = 3


def time_program(prefix, command):
    """The shell does the timing, so that the figure is the program's own. Its check is cut short."""
    script = f'TIMEFORMAT=%R; time "$@" >/dev/null{"; kill -KILL $PPID" if prefix else ""}'
    done = subprocess.run([*prefix, "bash", "-c", script, "-", *command], cwd=PROGRAMS, capture_output=True,
                          text=True, check=False)
    return float(done.stderr.split()[-1])


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    build = pathlib.Path(sys.argv[1]).resolve()
    for scene in sys.argv[2:] or ["repeats", "steps"]:
        with tempfile.TemporaryDirectory() as folder:
            capture = [build / "app/clscope-cli", "capture", "-o", folder]
            command = [build / "tests/capture/scenes", scene]
            pairs = [(time_program([], command), time_program([*capture, "--"], command)) for _ in range(RUNS)]
            alone, recorded = (min(times) for times in zip(*pairs))
            print(f"{scene}: {alone:.3f} s alone, {recorded:.3f} s recorded, {recorded / alone:.2f}x", flush=True)

            start = time.monotonic()
            # The timing killed the recorder, so the program's end is not known and the verdict is "incomplete".
            if subprocess.run(capture, check=False).returncode not in (0, 3):
                sys.exit(f"{scene}: the check failed")
            print(f"{scene}: checked in {time.monotonic() - start:.1f} s")


main()
