"""Usage: read-files.py CLSCOPE_CLI [--growth]

Times `convert` on a 4096x4096 CSV against numpy.loadtxt, or with --growth, on each format at the usual size
and at ten times that. Times are CPU seconds, and clscope's include its start. Its peak memory never
shows as less than this script's own, about 35 MB.
"""
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

MEGABYTE = 1e6


def write_rows(path, side, number, separator, start="", row="{}\n", end=""):
    """Repeats 64 random rows, since formatting them all would take longer than the benchmark."""
    values = np.random.default_rng(1).normal(size=(64, side))
    lines = [row.format(separator.join(number % value for value in line)) for line in values]
    with open(path, "w") as file:
        file.write(start)
        file.writelines(lines[i % 64] for i in range(side))
        file.write(end)


def convert(path, out="-"):
    """Returns the seconds and the peak memory in bytes."""
    command = [sys.argv[1], "convert", path, out, "--to", "bin"]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024


def against_numpy(path, side=4096):
    print("| numbers | file, MB | clscope, s | numpy.loadtxt, s | speed-up | memory over the matrix's |")
    runs = []
    for number in ["%.18e", "%.6f", "%.1f"]:
        file = path.with_name(f"{len(runs)}.csv")
        write_rows(file, side, number, ",")
        runs.append((number, file, *convert(file)))

    # NumPy comes last, because a child's peak memory starts from its parent's.
    for number, file, seconds, memory in runs:
        start = time.process_time()
        expected = np.loadtxt(file, delimiter=",")
        theirs = time.process_time() - start
        convert(file, path)
        assert np.array_equal(np.fromfile(path), expected.ravel())
        print(f"| `{number}` | {file.stat().st_size / MEGABYTE:.0f} | {seconds:.2f} | {theirs:.2f} "
              f"| {theirs / seconds:.1f} | {memory / expected.nbytes:.2f} |")


def growth(path):
    writers = {
        "CSV": lambda n: write_rows(path, n, "%.6f", ","),
        "Python list": lambda n: write_rows(path, n, "%.6f", ", ", "[", "[{}],\n", "]"),
        "Matrix Market": lambda n: write_rows(
            path, n, "%.6f", "\n", f"%%MatrixMarket matrix array real general\n{n} {n}\n"),
    }
    print("| format | 1024x1024 | 3240x3240 |")
    for name, write in writers.items():
        cells = []
        for side in [1024, 3240]:
            write(side)
            seconds, memory = convert(path)
            cells.append(f"{seconds:.2f} s, {memory / MEGABYTE:.0f} MB")
        print(f"| {name} | {' | '.join(cells)} |")


with tempfile.TemporaryDirectory() as folder:
    (growth if "--growth" in sys.argv else against_numpy)(Path(folder, "matrix"))
