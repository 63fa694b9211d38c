"""Tunes a Triton kernel. With no GPU, set TRITON_INTERPRET=1."""

import torch
import triton
import triton.language as tl

import tune


@tune.autotune(knobs={"BLOCK": [128, 512, 2048], "num_warps": [4, 8]})
@triton.jit
def add(y: tl.tensor, x: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    total = tl.load(y + at, mask=at < n) + tl.load(x + at, mask=at < n)
    tl.store(y + at, total, mask=at < n)


device = "cuda" if torch.cuda.is_available() else "cpu"
x, y = torch.rand(5000, device=device), torch.ones(5000, device=device)
add[lambda knobs: (triton.cdiv(5000, knobs["BLOCK"]),)](y, x, 5000)
assert torch.equal(y, x + 1)
print(add.tunings()[0].best)
