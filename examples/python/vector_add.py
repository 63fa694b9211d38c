"""Tunes a C kernel that is given as text, and calls the winner."""

import numpy as np

import tune

source = """
typedef float vector __attribute__((vector_size(4 * WIDTH), aligned(4)));

void vector_add(float *c, const float *a, const float *b, int n)
{
    int i = 0;
    for (; i + WIDTH <= n; i += WIDTH)
        *(vector *)(c + i) = *(const vector *)(a + i) + *(const vector *)(b + i);
    for (; i < n; i++)
        c[i] = a[i] + b[i];
}
"""

n = np.int32(100_003)
a, b = np.random.default_rng(0).random((2, n), np.float32)
c = np.empty_like(a)

knobs = {"WIDTH": [1, 2, 4, 8, 16]}
result = tune.run(source, [tune.Out(c), a, b, n], knobs, expected=[a + b, None, None, None])
print(result)

result.kernel(c, a, b, n)
assert np.array_equal(c, a + b)
