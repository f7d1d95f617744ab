"""Runs leq on random statements, and judges its verdicts with code that shares nothing with it.

Usage: judge.py LEQ COUNT [SEED]. It needs mpmath, and uses z3-solver on polynomial statements if that is installed.
"""

import ast
import importlib.util
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any, Optional

from generate import NUMBERS, SORTS, Generator, Statement
from meaning import Point, Term, Unsure, fails, value

BATCH = 200
POINTS = 40
# Statements that stay unknown would take most of the time at the default effort.
EFFORT = "0"


def random_point(random: Random) -> Point:
    def draw(sort: str) -> Fraction:
        if sort == "real":
            return random.choice(NUMBERS) * random.choice([1, 1, 1, 1, -1, Fraction(7, 5), Fraction(1, 16), 9])
        return Fraction(random.randint(0 if sort == "nat" else -3, 4))

    return {name: draw(sort) for name, sort in SORTS.items()}


def parse(expression: str) -> Term:
    """A counterexample's value, read through Python's parser."""
    operators = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}

    def convert(node: Any) -> Term:
        if isinstance(node, ast.Constant):
            return ("number", Fraction(node.value))
        if isinstance(node, ast.Name):
            return ("name", node.id)
        if isinstance(node, ast.UnaryOp):
            return ("neg", convert(node.operand))
        if isinstance(node, ast.Call):
            return (node.func.id, *map(convert, node.args))
        return (operators[type(node.op)], convert(node.left), convert(node.right))

    quoted = re.sub(r"(?<![\w.])\d+(\.\d+)?(e-?\d+)?", lambda number: f"'{number[0]}'", expression)
    return convert(ast.parse(quoted.replace("^", "**"), mode="eval").body)


def z3_counterexample(statement: Statement) -> bool:
    """Whether Z3 finds a counterexample to a statement about polynomials."""
    import z3

    def convert(term: Term) -> Any:
        op = term[0]
        if op == "number":
            return z3.Q(term[1].numerator, term[1].denominator)
        if op == "name":
            return z3.Real(term[1]) if SORTS[term[1]] == "real" else z3.ToReal(z3.Int(term[1]))
        if op == "^" and term[2] == ("number", 2):
            return convert(("*", term[1], term[1]))
        return {
            "+": lambda a, b: a + b, "-": lambda a, b: a - b, "*": lambda a, b: a * b, "neg": lambda a: -a,
            "<": lambda a, b: a < b, "<=": lambda a, b: a <= b, "=": lambda a, b: a == b, "!=": lambda a, b: a != b,
            "abs": lambda a: z3.If(a < 0, -a, a), "ind": lambda p: z3.If(p, z3.Q(1, 1), z3.Q(0, 1)),
            "min": lambda a, b: z3.If(a < b, a, b), "max": lambda a, b: z3.If(a < b, b, a),
            "and": z3.And, "or": z3.Or, "=>": z3.Implies, "not": z3.Not, "<=>": lambda p, q: p == q,
        }[op](*map(convert, term[1:]))

    solver = z3.Solver()
    solver.set("rlimit", 200_000)
    solver.add(z3.Int("n") >= 0, *map(convert, statement.hypotheses), z3.Not(convert(statement.conclusion)))
    return bool(solver.check() == z3.sat)


def fault(statement: Statement, result: dict[str, Any], random: Random, tally: Counter[str]) -> Optional[str]:
    def fails_at(point: Point) -> Optional[bool]:
        try:
            return fails(statement.hypotheses, statement.conclusion, point)
        except Unsure:
            return None

    if result["verdict"] == "refuted":
        try:
            point = {name: value(parse(result["counterexample"][name]), {}) for name in SORTS}
        except Unsure:
            return None
        in_sorts = point["k"].denominator == 1 and point["n"].denominator == 1 and point["n"] >= 0
        confirmed = in_sorts and fails_at(point)
        tally["counterexamples confirmed"] += bool(confirmed)
        return f"not a counterexample: {result['counterexample']}" if confirmed is False else None
    if result["verdict"] != "proved":
        return None
    for point in (random_point(random) for _ in range(POINTS)):
        if fails_at(point):
            return f"proved, but fails at {point}"
    try:
        if importlib.util.find_spec("z3"):
            found = z3_counterexample(statement)
            tally["proofs put to Z3"] += 1
            return "proved, but Z3 has a counterexample" if found else None
    except (KeyError, TypeError):
        pass
    return None


def verdicts(binary: str, statements: list[Statement]) -> list[dict[str, Any]]:
    """Each statement has a file of its own, so that none can use another."""
    with tempfile.TemporaryDirectory() as folder:
        for index, statement in enumerate(statements):
            (Path(folder) / f"{index:04}.leq").write_text(statement.source("random"), encoding="utf-8")
        done = subprocess.run([binary, "check", "--format", "json", "--effort", EFFORT, folder], capture_output=True, timeout=900)
    report = json.loads(done.stdout)
    assert not report["errors"] and not done.stderr, (report["errors"], done.stderr)
    return list(report["results"])


def main(binary: str, count: str, seed: str = "0") -> int:
    tally: Counter[str] = Counter()
    for start in range(0, int(count), BATCH):
        random = Random(f"{seed} {start}")
        statements = [Generator(random).statement() for _ in range(min(BATCH, int(count) - start))]
        for statement, result in zip(statements, verdicts(binary, statements), strict=True):
            tally[result["verdict"]] += 1
            if problem := fault(statement, result, random, tally):
                tally["wrong"] += 1
                print(f"{statement.source('wrong')}# {problem}\n", flush=True)
    print(", ".join(f"{number} {what}" for what, number in sorted(tally.items())), f"of {count}")
    return int(tally["wrong"] > 0 or not tally["proved"] or not tally["counterexamples confirmed"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
