"""Tunes a source that a Python function writes for each configuration."""

import numpy as np

import tune


def dot(config: dict[str, int]) -> str:
    lanes = range(config["SUMS"])
    return f"""
    float dot(const float *a, const float *b, int n)
    {{
        float {", ".join(f"s{k} = 0" for k in lanes)};
        int i = 0;
        for (; i + {len(lanes)} <= n; i += {len(lanes)})
            {", ".join(f"s{k} += a[i + {k}] * b[i + {k}]" for k in lanes)};
        for (; i < n; i++)
            s0 += a[i] * b[i];
        return {" + ".join(f"s{k}" for k in lanes)};
    }}"""


a, b = np.random.default_rng(0).random((2, 10_001), np.float32)
args = [a, b, np.int32(a.size), tune.Return(np.float32)]
result = tune.run(dot, args, {"SUMS": [1, 2, 4, 8, 16]}, expected=[None, None, None, a @ b])
print(result)
print(result.kernel(a, b, a.size))
