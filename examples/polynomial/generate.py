"""Writes a C function that evaluates the Taylor polynomial of exp() on an array.

Horner's rule is one long chain of dependent steps. With CHAINS = n, there are n shorter chains in
powers of x**n, which a processor can overlap, at the cost of a few more multiplications.
"""

import json
import math
import sys

INVALID = 77  # The exit status that rules a configuration out.


def horner(terms: list[str], variable: str) -> str:
    """terms[0] + variable * (terms[1] + variable * (...))"""
    if len(terms) == 1:
        return terms[0]
    return f"({terms[0]} + {variable} * {horner(terms[1:], variable)})"


def main() -> None:
    request = json.load(sys.stdin)
    chains = request["config"]["CHAINS"]
    unroll = request["config"]["UNROLL"]
    degree = request["shape"]["DEGREE"]
    if chains > degree:
        sys.exit(INVALID)

    coefficients = [repr(1 / math.factorial(power)) for power in range(degree + 1)]
    sums = [horner(coefficients[first::chains], "power") for first in range(chains)]
    print(f"""
void polynomial(double *restrict y, const double *restrict x)
{{
#pragma GCC unroll {unroll}
    for (long i = 0; i < N; i++) {{
        double power = {" * ".join(["x[i]"] * chains)};
        y[i] = {horner(sums, "x[i]")};
    }}
}}""")


if __name__ == "__main__":
    main()
