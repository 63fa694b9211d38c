"""Checks that random expressions have the value, the type or the error that Python gives them."""

import argparse
import ast
import functools
import json
import math
import random
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

ATOMS = [0, 1, 2, 3, 7, 12, 64, 1000, 0.5, 2.0, 0.1, 1e3, True, False, 2**32, 2**53 + 1]
OPERATORS = "+ - * / // % + - * / // % < <= > >= == != and or & | ^"

# Most have no brackets, so that precedence is tested too. @ is a number, and # a list.
NUMBER_FORMS = [
    *(f"@ {op} @" for op in OPERATORS.split()),
    *("(@)", "(@)", "(@)", "-@", "+@", "~@", "(not @)", "not @", "@ < @ <= @", "(@ if @ else @)"),
    *("(@) ** ((@) % 5 - 1)", "(-2 ** 2)", "((@) << (@) % 70)", "((@) >> (@) % 70)"),
    *("abs(@)", "min(@, @)", "max(@, @, @)", "int(@)", "float(@)", "round(@)", "bool(@)"),
    *("math.floor(@)", "math.ceil(@)", "math.sqrt(@)", "math.log2(@)"),
    *("(@ in #)", "(@ not in #)", "#[@]", "#[-1]", "len(#)", "sum(#)", "prod(#)"),
    *("min(#)", "max(#)", "any(#)", "all(#)", "#.count(@)", "(# < #)", "(# == #)"),
]
LIST_FORMS = [
    *("[@, @]", "[@, @, @]", "[]", "(# + #)", "#[1:]", "#[:-1]", "(# * 2)"),
    *("list(range((@) % 9))", "list(range((@) % 9 - 4, (@) % 20, (@) % 7 - 3))"),
    *("[i * (@) for i in #]", "[i + j for i in # if (@) for j in # if j > i]"),
]


def generate(rng: random.Random, symbol: str, depth: int) -> str:
    if symbol == "@" and (depth <= 0 or rng.random() < 0.2):
        return str(rng.choice(ATOMS))
    forms = NUMBER_FORMS if symbol == "@" else LIST_FORMS if depth > 0 else LIST_FORMS[:2]
    return "".join(generate(rng, c, depth - 1) if c in "@#" else c for c in rng.choice(forms))


def refuse_unsupported(value: Any) -> Any:
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise OverflowError
    if isinstance(value, float) and not math.isfinite(value):
        raise OverflowError
    if isinstance(value, complex):
        raise ValueError
    return value


def prod(factors: list[Any]) -> Any:
    """As math.prod(), with each partial product checked."""
    return functools.reduce(lambda a, b: refuse_unsupported(a * b), factors, 1)


class CheckResults(ast.NodeTransformer):
    """Passes each operation's result through refuse_unsupported(): tune has no big integers."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        node = super().generic_visit(node)
        if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call):
            return ast.Call(ast.Name("refuse_unsupported", ast.Load()), [node], [])
        return node


def python_value(text: str) -> Any:
    try:
        tree = ast.fix_missing_locations(CheckResults().visit(ast.parse(text, mode="eval")))
        names = {"math": math, "prod": prod, "refuse_unsupported": refuse_unsupported}
        return eval(compile(tree, "", "eval"), names)
    except OverflowError:
        return "overflow"
    except (ArithmeticError, IndexError, SyntaxError, TypeError, ValueError):
        return "error"


def same(a: Any, b: Any) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(a, str) and isinstance(b, str):
        return True
    return type(a) is type(b) and a == b


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build/release"))
    parser.add_argument("--count", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    warnings.simplefilter("ignore")

    rng = random.Random(args.seed)
    texts = [generate(rng, rng.choice("@@@#"), rng.randint(1, 4)) for _ in range(args.count)]
    program = args.build / "bench/bench-expression_values"
    lines = subprocess.check_output([program], input="\n".join(texts), text=True).splitlines()
    kinds: Counter[str] = Counter()
    for text, line in zip(texts, lines, strict=True):
        expected = python_value(text)
        if same(expected, json.loads(line)):
            kinds[expected if isinstance(expected, str) else "value"] += 1
        else:
            kinds["different"] += 1
            print(f"{text}\n  Python: {expected}\n  tune:   {line}")
    print(", ".join(f"{kind}: {count}" for kind, count in kinds.most_common()))
    return 1 if kinds["different"] else 0


if __name__ == "__main__":
    sys.exit(main())
