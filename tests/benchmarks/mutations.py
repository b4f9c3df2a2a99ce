#!/usr/bin/python3
"""Plants mistakes in correct kernels, and scores the causes that clscope-cli names for them.

A template in mutations/ has three parts, with a line of dashes between them:
  1. Python statements that draw shapes, types and data;
  2. the case file;
  3. the kernel.
In the last two, `expression` stands for its value, and «right¦cause: wrong¦cause: wrong» for a place where
mistakes can be planted. "one/other: wrong" accepts either cause, and "cause#tag: wrong" is planted together
with every other place that has that tag. Each name in the kernel is replaced by a random one.
"""
import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy

PLACE = re.compile(r"«(.*?)»", re.DOTALL)
NAME = re.compile(r"(?<![\w.#])[A-Za-z_]\w*")
BUILT_IN = re.compile(
    r"__\w+|get_\w+|atom(ic)?_\w+|v(load|store)\w+|CLK_\w+|as_\w+|convert_\w+|async_\w+|\w+_(MAX|MIN)|cl_\w+|"
    r"(u?(char|short|int|long)|float|double|half)\d*|size_t|event_t|unsigned|bool|void|kernel|global|local|constant|"
    r"const|volatile|restrict|static|inline|typedef|struct|sizeof|if|else|for|while|do|return|break|continue|"
    r"barrier|mem_fence|wait_group_events|reqd_work_group_size|f?min|f?max|fabs|mad|mad24|fma|dot|clamp|INFINITY|"
    r"OPENCL|EXTENSION|enable|unroll")
MARKS = ("right", "absent", "wrong", "tried")


def draw_values(text, rng):
    """Runs a template's first part, and returns the names that it sets."""
    generator = numpy.random.default_rng(rng.getrandbits(32))
    scope = {"numpy": numpy, "pick": lambda *choices: rng.choice(choices),
             "up": lambda size, group: -(-size // group) * group,
             "integers": lambda low, high, *shape: generator.integers(low, high, shape),
             "values": lambda cells: "values " + "; ".join(" ".join(map(str, row)) for row in numpy.atleast_2d(cells))}
    exec(text, scope)
    return scope


def list_mistakes(text):
    """Maps each mistake's key to the causes that are right for it."""
    mistakes = {}
    for number, place in enumerate(PLACE.findall(text)):
        for choice, wrong in enumerate(place.split("¦")[1:]):
            causes, _, tag = wrong.partition(":")[0].partition("#")
            mistakes.setdefault(tag or f"{number}.{choice}", causes.split("/"))
    return mistakes


def plant(text, key):
    """The text with that mistake alone, or with None the correct text."""
    numbers = iter(range(len(text)))

    def choose(place):
        number, (right, *wrongs) = next(numbers), place[1].split("¦")
        for choice, wrong in enumerate(wrongs):
            label, _, code = wrong.partition(":")
            if key is not None and key in (label.partition("#")[2], f"{number}.{choice}"):
                return code.removeprefix(" ")
        return right

    return PLACE.sub(choose, text)


def rename(case, source, rng):
    names = defaultdict(lambda: "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(2))
                        + rng.choice("qxjw") + str(len(names)))
    source = NAME.sub(lambda name: name[0] if BUILT_IN.fullmatch(name[0]) else names[name[0]], source)
    return re.sub(r"(kernel = |-D)(\w+)", lambda found: found[1] + names[found[2]], case), source


def write_case(folder, template, key, options):
    """Returns the case's path. One seed gives a template the same values and names for all of its mistakes."""
    rng = random.Random(f"{options.seed} {template.stem}")
    head, body = template.read_text().split("\n---\n", 1)
    scope = draw_values(head, rng)
    body = re.sub(r"`(.*?)`", lambda found: str(eval(found[1], scope)), plant(body, key))
    case, source = body.split("\n---\n")
    if options.no_expect:
        case = case.partition("[expect]")[0]
    case = "[case]\nformat = 1\n" + re.sub(r"(\[launch .*\])", r"\1\nsource = kernel.cl", case)
    if not options.no_rename:
        case, source = rename(case, source, rng)
    path = folder / f"{template.stem}-{key}" / "case.clcase"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(case + "\n")
    path.with_name("kernel.cl").write_text(source)
    return path


def check(path, options):
    command = [options.cli, "check", str(path), "--json"] + (["--device", options.device] if options.device else [])
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode not in (0, 1):
        sys.exit(f"{path}: status {result.returncode}: {result.stderr}")
    return json.loads(result.stdout)["findings"]


def judge(findings, causes):
    first = next((finding for finding in findings if "cause" in finding), {})
    mark = "absent" if not first else "right" if first["cause"] in causes else "wrong"
    return mark, first


def choose_mistakes(options):
    templates = sorted(Path(__file__).with_name("mutations").glob(options.set + "/*.txt"))
    chosen = [(template, key, causes) for template in templates
              for key, causes in list_mistakes(template.read_text()).items()
              if re.search(options.only, f"{template.stem}-{key} {' '.join(causes)}")]
    if options.slice:
        chosen = sorted(random.Random(options.seed).sample(chosen, options.slice))
    return chosen


def print_table(marks):
    print("\n| cause | planted | " + " | ".join(MARKS) + " |\n| --- |" + " ---: |" * (len(MARKS) + 1))
    for cause, counts in [*sorted(marks.items()), ("all", sum(marks.values(), Counter()))]:
        print(f"| {cause} | " + " | ".join(str(counts[mark]) for mark in ("planted", *MARKS)) + " |")


def score(folder, options):
    chosen, marks, false_alarms = choose_mistakes(options), defaultdict(Counter), 0
    for template, key, causes in chosen:
        started = time.monotonic()
        mark, first = judge(check(write_case(folder, template, key, options), options), causes)
        marks[causes[0]].update(["planted", mark] + ["tried"] * (mark == "right" and first.get("fix_tried", False)))
        if mark != "right" or options.verbose:
            print(f"{template.stem}-{key} ({causes[0]}): {mark}, {time.monotonic() - started:.1f} s: "
                  f"{first.get('cause')}, tried {first.get('fix_tried', False)}: {first.get('fix')}", flush=True)
    for template in sorted({template for template, _, _ in chosen}):
        for finding in check(write_case(folder, template, None, options), options):
            if finding["severity"] != "note":
                false_alarms += 1
                print(f"{template.stem}: false alarm: {finding['message']}", flush=True)
    print_table(marks)
    print(f"\nfalse alarms on the correct kernels: {false_alarms}")
    total = sum(marks.values(), Counter())
    return (false_alarms == 0 and total["right"] >= options.right * total["planted"]
            and total["wrong"] <= options.wrong * total["planted"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cli", default="build/app/clscope-cli")
    parser.add_argument("--device")
    parser.add_argument("--set", default="*", help="a folder of mutations/")
    parser.add_argument("--only", default="", help="a pattern for the template's name, or the cause")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--slice", type=int, help="plant only so many mistakes, drawn by the seed")
    parser.add_argument("--no-expect", action="store_true", help="leave out each case's expectation")
    parser.add_argument("--no-rename", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder to leave the cases in")
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("--right", type=float, default=0, help="fail below this share of right causes")
    parser.add_argument("--wrong", type=float, default=1, help="fail above this share of wrong causes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return not score(options.keep or Path(folder), options)


if __name__ == "__main__":
    sys.exit(main())
