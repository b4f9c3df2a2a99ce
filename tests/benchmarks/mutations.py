#!/usr/bin/python3
"""Plants mistakes in correct kernels, and scores the causes that clscope-cli names for them.

The templates lie in mutations/SET/CAUSE/. Each has three parts, with a line of dashes between them:
  1. Python statements that draw shapes, types and data, if any;
  2. the case file;
  3. the kernel.
In the last two, `expression` stands for its value, and «right¦cause: wrong¦cause: wrong» for a place where
mistakes can be planted. "one/other: wrong" accepts either cause, and "cause#tag: wrong" is planted together
with every other place that has that tag. Each name in the kernel is replaced by a random one.

A mistake's lines are those of the kernel where it is planted, and those that end in ‹tag›, where it shows.

Each folder's answers.tsv holds what clscope-cli answered with the default seed, device and options. A run with those
prints what has changed as a diff, and then fails. --update stores the new answers instead.
"""
import argparse
import difflib
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy

PLACE = re.compile(r"«(.*?)»", re.DOTALL)
SHOWS = re.compile(r" *‹(.*?)›")
PLANTED = "\x01"
NAME = re.compile(r"(?<![\w.#])[A-Za-z_]\w*")
BUILT_IN = re.compile(
    r"__\w+|get_\w+|atom(ic)?_\w+|v(load|store)\w+|CLK_\w+|as_\w+|convert_\w+|async_\w+|\w+_(MAX|MIN)|cl_\w+|"
    r"(u?(char|short|int|long)|float|double|half)\d*|size_t|event_t|unsigned|bool|void|kernel|global|local|constant|"
    r"private|const|volatile|restrict|static|inline|typedef|struct|sizeof|if|else|for|while|do|return|break|continue|"
    r"switch|case|default|true|false|barrier|\w*mem_fence|wait_group_events|reqd_work_group_size|f?min|f?max|f?abs|"
    r"mad|mad24|mul24|fma|dot|clamp|select|r?sqrt|exp|log2?|pow[nr]?|floor|ceil|round|sin|cos|length|mix|popcount|clz|"
    r"native_\w+|is(nan|inf)|any|all|INFINITY|MAXFLOAT|OPENCL|EXTENSION|enable|unroll|defined")
MARKS = ("right", "absent", "wrong", "tried", "lines", "line right")
ANSWERS_HEADER = "mistake\tplanted\tnamed\tfix\tline\n"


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
    """The text with that mistake alone, or with None the correct text. PLANTED marks each of its lines."""
    numbers = iter(range(len(text)))

    def choose(place):
        number, (right, *wrongs) = next(numbers), place[1].split("¦")
        for choice, wrong in enumerate(wrongs):
            label, _, code = wrong.partition(":")
            if key is not None and key in (label.partition("#")[2], f"{number}.{choice}"):
                return PLANTED + code.removeprefix(" ").replace("\n", "\n" + PLANTED)
        return right

    return SHOWS.sub(lambda tags: PLANTED * (key in tags[1].split()), PLACE.sub(choose, text))


def rename(case, source, rng):
    names = defaultdict(lambda: "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(2))
                        + rng.choice("qxjw") + str(len(names)))
    # The pattern cannot tell a struct's member from a vector's component, so what follows a dot keeps its name.
    members = set(re.findall(r"\.([A-Za-z_]\w+)", source)) | (set(re.findall(r"\.(\w)", source)) if "struct" in source else set())
    source = NAME.sub(lambda name: name[0] if BUILT_IN.fullmatch(name[0]) or name[0] in members else names[name[0]], source)
    return re.sub(r"(kernel = |-D)(\w+)", lambda found: found[1] + names[found[2]], case), source


def write_case(folder, template, key, options):
    """Returns the case's path and the mistake's lines. One seed gives a template the same values and names throughout."""
    rng = random.Random(f"{options.seed} {template.stem}")
    head, body = ("\n" + template.read_text()).split("\n---\n", 1)
    scope = draw_values(head, rng)
    body = re.sub(r"`(.*?)`", lambda found: str(eval(found[1].replace(PLANTED, ""), scope)), plant(body, key))
    case, source = body.split("\n---\n")
    lines = [number for number, line in enumerate(source.split("\n"), 1) if PLANTED in line and line.strip(PLANTED + " ")]
    case, source = case.replace(PLANTED, ""), source.replace(PLANTED, "")
    if options.no_expect:
        case = case.partition("[expect]")[0]
    case = "[case]\nformat = 1\n" + re.sub(r"(\[launch .*\])", r"\1\nsource = kernel.cl", case)
    if not options.no_rename:
        case, source = rename(case, source, rng)
    path = folder / f"{template.stem}-{key}" / "case.clcase"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(case + "\n")
    path.with_name("kernel.cl").write_text(source)
    return path, lines


def check(path, options):
    command = [options.cli, "check", str(path), "--json"] + (["--device", options.device] if options.device else [])
    command += ["--no-causes"] * options.validate
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode not in (0, 1, 3):
        sys.exit(f"{path}: status {result.returncode}: {result.stderr}")
    return json.loads(result.stdout)["findings"]


def judge(folder, mistake, options):
    """Returns the marks that a mistake earns, its row of answers.tsv, and a line about it."""
    template, key, causes = mistake
    started = time.monotonic()
    path, lines = write_case(folder, template, key, options)
    findings = check(path, options)
    label = f"{template.stem}-{key} ({causes[0]})"
    if options.validate:
        errors = sorted({finding["kind"] for finding in findings if finding["severity"] == "error"})
        return ["right" if errors else "absent"], None, f"{label}: {', '.join(errors) or 'NO ERROR'}; lines {lines}"
    first = next((finding for finding in findings if "cause" in finding), {})
    mark = "absent" if not first else "right" if first["cause"] in causes else "wrong"
    places = [place for finding in findings for place in (finding, *finding.get("related", []))]
    reported = [place.get("line") for place in places[:4]]
    on_line = any(line in lines for line in reported)
    marks = [mark] + ["tried"] * (mark == "right" and first.get("fix_tried", False))
    marks += ["lines"] * bool(lines) + ["line right"] * on_line
    answer = "\t".join([f"{template.stem}-{key}", "/".join(causes), first.get("cause", "-"),
                        "tried" if first.get("fix_tried") else "-",
                        "right" if on_line else "wrong" if lines else "-"]) + "\n"
    if mark == "right" and (on_line or not lines) and not options.verbose:
        return marks, answer, None
    return marks, answer, (f"{label}: {mark}, {time.monotonic() - started:.1f} s: {first.get('cause')}, "
                           f"tried {first.get('fix_tried', False)}: {first.get('fix')}"
                           + (f" LINES {reported}, not {lines}" if lines and not on_line else ""))


def find_false_alarms(folder, template, options):
    return [f"{template.stem}: false alarm: {finding['message']}"
            for finding in check(write_case(folder, template, None, options)[0], options) if finding["severity"] != "note"]


def choose_mistakes(options):
    templates = sorted(Path(__file__).with_name("mutations").glob(options.set + "/**/*.txt"))
    chosen = [(template, key, causes) for template in templates
              for key, causes in list_mistakes(template.read_text()).items()
              if re.search(options.only, f"{template.stem}-{key} {' '.join(causes)}")]
    if options.slice:
        chosen = sorted(random.Random(options.seed).sample(chosen, options.slice))
    return chosen


def has_stored_answers(options):
    return options.seed == 1 and not (options.device or options.no_expect or options.no_rename or options.validate)


def compare_answers(folder, answers, update):
    """Prints how these rows differ from the folder's stored ones. Returns whether the file now agrees with them."""
    path = folder / "answers.tsv"
    stored = path.read_text().splitlines(keepends=True) if path.exists() else []
    rows = {row.partition("\t")[0]: row for row in stored + answers}
    names = sorted(f"{template.stem}-{key}" for template in folder.glob("*.txt")
                   for key in list_mistakes(template.read_text()))
    current = [ANSWERS_HEADER] + [rows[name] for name in names if name in rows]
    sys.stdout.writelines(difflib.unified_diff(stored, current, str(path), str(path), n=0))
    if update:
        path.write_text("".join(current))
    return update or current == stored


def print_table(marks):
    print("\n| cause | planted | " + " | ".join(MARKS) + " |\n| --- |" + " ---: |" * (len(MARKS) + 1))
    for cause, counts in [*sorted(marks.items()), ("all", sum(marks.values(), Counter()))]:
        print(f"| {cause} | " + " | ".join(str(counts[mark]) for mark in ("planted", *MARKS)) + " |")


def score(folder, options):
    chosen, marks, false_alarms = choose_mistakes(options), defaultdict(Counter), 0
    templates = sorted({template for template, _, _ in chosen})
    answers = defaultdict(list)
    with ThreadPoolExecutor(options.jobs) as pool:
        judged = pool.map(lambda mistake: judge(folder, mistake, options), chosen)
        for (template, _, causes), (earned, answer, remark) in zip(chosen, judged):
            marks[causes[0]].update(["planted", *earned])
            answers[template.parent].append(answer)
            if remark:
                print(remark, flush=True)
        for alarms in pool.map(lambda template: find_false_alarms(folder, template, options), templates):
            false_alarms += len(alarms)
            print("".join(alarm + "\n" for alarm in alarms), end="", flush=True)
    agreements = [compare_answers(parent, rows, options.update) for parent, rows in answers.items()
                  if has_stored_answers(options)]
    print_table(marks)
    print(f"\nfalse alarms on the correct kernels: {false_alarms}")
    total = sum(marks.values(), Counter())
    return (all(agreements) and false_alarms == 0 and total["right"] >= options.right * total["planted"]
            and total["line right"] >= options.line * total["lines"] and total["wrong"] <= options.wrong * total["planted"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cli", default="build/app/clscope-cli")
    parser.add_argument("--device")
    parser.add_argument("--set", default="*", help="known, unseen, or a folder in one of them")
    parser.add_argument("--only", default="", help="a pattern for the template's name, or the cause")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--slice", type=int, help="plant only so many mistakes, drawn by the seed")
    parser.add_argument("--no-expect", action="store_true", help="leave out each case's expectation")
    parser.add_argument("--no-rename", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder to leave the cases in")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--validate", action="store_true", help="for new templates: see only that each mistake fails")
    parser.add_argument("--update", action="store_true", help="store this run's answers as the expected ones")
    parser.add_argument("--verbose", action="store_true")
    parser.add_argument("--right", type=float, default=0, help="fail below this share of right causes")
    parser.add_argument("--line", type=float, default=0, help="fail below this share of right lines")
    parser.add_argument("--wrong", type=float, default=1, help="fail above this share of wrong causes")
    options = parser.parse_args()
    if options.update and not has_stored_answers(options):
        parser.error("answers are stored only for the default seed, device and options")
    with tempfile.TemporaryDirectory() as folder:
        return not score(options.keep or Path(folder), options)


if __name__ == "__main__":
    sys.exit(main())
