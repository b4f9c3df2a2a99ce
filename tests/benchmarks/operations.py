"""Times the default variants against NumPy on a CPU, or PyTorch on a GPU, through `clscope-cli run`.

Usage: operations.py CLSCOPE_CLI [--gpu] [--rounds N] [WORD]

Each round times both sides, each as the best of several runs, one right after the other. A row gives the round
with the median ratio, since other work on the machine hits the two sides unevenly. WORD picks rows by name.
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

REPEATS = 10


def list_rows(gpu):
    """Gives (operation, type, shape); a product's shape is rows, depth, columns."""
    side = 4096 if gpu else 1024
    odd = [4000 if gpu else 1000, side + 1]
    products = [(n, n, n) for n in [side] + odd]
    products += [(16 * side, side // 4, side // 4), (4 * side, side // 16, 4 * side)]
    summed = 16384 if gpu else 8192
    return ([("multiply", "float32", shape) for shape in products]
            + [("invert", "float64", (n, n)) for n in [side] + odd]
            + [("reduce", "float32", shape) for shape in [(summed, summed), (summed - 1, summed - 1),
                                                          (summed * summed // 4, 4)]])


def make_operands(operation, dtype, shape):
    random = np.random.default_rng(1)
    shapes = [shape[:2], shape[1:]] if operation == "multiply" else [shape]
    return [random.random(each, dtype=dtype) * 2 - 1 for each in shapes]


def time_numpy(operation, operands):
    out = operands[0] @ operands[1] if operation == "multiply" else None
    call = {"multiply": lambda a, b: np.matmul(a, b, out=out), "invert": np.linalg.inv, "reduce": np.sum}[operation]
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        call(*operands)
        times.append(time.perf_counter() - start)
    return min(times)


def time_torch(operation, operands):
    import torch

    torch.backends.cuda.matmul.allow_tf32 = False
    call = {"multiply": torch.matmul, "invert": torch.linalg.inv, "reduce": torch.sum}[operation]
    tensors = [torch.from_numpy(each).cuda() for each in operands]
    times = []
    for _ in range(REPEATS):
        start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        start.record()
        call(*tensors)
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end) / 1000)
    return min(times)


def run_clscope(cli, operation, paths):
    command = [cli, "run", operation, *paths, "--repeats", str(REPEATS), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def measure(arguments, folder, operation, dtype, shape):
    operands = make_operands(operation, dtype, shape)
    paths = [Path(folder) / f"{i}.npy" for i in range(len(operands))]
    for path, operand in zip(paths, operands):
        np.save(path, operand)

    rounds = []
    for _ in range(arguments.rounds):
        report = run_clscope(arguments.cli, operation, paths)
        peer = (time_torch if arguments.gpu else time_numpy)(operation, operands)
        rounds.append((peer / report["seconds"], report["seconds"], peer))
    ratio, ours, peer = sorted(rounds)[len(rounds) // 2]

    work = {"multiply": 2 * np.prod(shape), "invert": 2 * shape[0] ** 3, "reduce": operands[0].nbytes}[operation]
    unit = "GB/s" if operation == "reduce" else "GFLOP/s"
    return (f"{1000 * ours:9.3f} ms {work / ours / 1e9:8.1f} {unit:7}  peer {1000 * peer:9.3f} ms"
            f"  {ratio:5.2f}x its speed  {report['device']}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli")
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_intermixed_args()

    with tempfile.TemporaryDirectory() as folder:
        for operation, dtype, shape in list_rows(arguments.gpu):
            name = f"{operation} {dtype} {'x'.join(map(str, shape))}"
            if arguments.word in name:
                print(f"{name:36}{measure(arguments, folder, operation, dtype, shape)}", flush=True)


if __name__ == "__main__":
    main()
