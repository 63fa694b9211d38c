"""The CPU spaces of the search's corpus, each narrow enough to record whole.

Templates are hand-written kernels with macros. The others are plain loops in bench/corpus/, whose
schedules are derived. No setting of the search may be chosen on a held-out kernel.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

# A third of the templates and of the plain loops, chosen before any was timed.
HELD_OUT = {"channel_filter", "conv2d", "nbody", "pair_scores", "wave"}
HELD_OUT |= {"conv1d", "energies", "normalize", "potential", "smooth"}
HELD_OUT |= {"manhattan", "three_way", "window"}

# The derived spaces are narrowed by these in turn, each on the knobs that its key is part of.
MOST_CONFIGURATIONS = 300
NARROWINGS = [
    ("_tile_", "{} == 0"),
    ("_fuse_", "{} == 0"),
    ("vector_bytes", "{} != 16 or schedule == 'original'"),
    ("vector_bytes", "{} != 32"),
    ("_unroll", "{} <= 2"),
    ("_pack_rows", "{} == 0"),
    ("_interleave", "{} in [1, 2, 4, 8]"),
    ("_jam", "{} in [1, 2, 4, 8]"),
    ("_form", "{} not in ['registers_h_by_n', 'registers_o_by_n', 'vectorise_h', 'vectorise_o']"),
    ("_form", "{} not in ['innermost_h', 'innermost_o']"),
    ("_unroll", "{} == 2 or schedule == 'original'"),
    ("_rows", "{} in [0, 2, 4, 5, 6, 8]"),
    ("_vectors", "{} <= 3"),
    ("_interleave", "{} <= 4"),
    ("_jam", "{} <= 4"),
]


@dataclass
class Template:
    spec: str  # Its path in the repository.
    changes: dict[str, Any]


def conv2d(side: int, channels: int, filters: int, window: int) -> Template:
    constraints = [
        "ROWS[1] == COLUMNS[1] == FILTERS[1] == 1",
        "ROWS[2] <= 2 and ROWS[2] * COLUMNS[2] <= 14 and FILTERS[2] >= 16",
        f"CHANNELS[1] == {channels}",
        "OUTER[0] == 'y0' and OUTER[1] == 'x0' and OUTER[2] == 'k0'",
        "REDUCE.index('s') == REDUCE.index('r') + 1",
        "HINT[0] == HINT[1] == 'none' and HINT[2] == 'vectorize'",
    ]
    shape = {"H": side, "W": side, "C": channels, "K": filters, "R": window, "STRIDE": 1}
    return Template("examples/conv2d/conv2d.json", {"shape": shape, "constraints": constraints})


def headline(name: str, shape: dict[str, int], **knobs: list[int]) -> Template:
    return Template(f"bench/headline/{name}.json", {"shape": shape, "knobs": knobs})


def split(name: str, constraints: list[str], **shape: int) -> Template:
    changes = {"shape": shape, "constraints": constraints}
    return Template(f"bench/corpus/splits/{name}.json", changes)


def sgemm(m: int, n: int, k: int, **knobs: list[int]) -> Template:
    changes = {"shape": {"M": m, "N": n, "K": k}, "knobs": knobs, "default": {}}
    return Template("examples/sgemm/sgemm.json", changes)


# A name's first word is its kernel.
TEMPLATES = {
    **{
        path.stem: Template(str(path.relative_to(ROOT)), {})
        for path in sorted(ROOT.glob("bench/corpus/*/*.json"))
    },
    "attention": headline(
        "attention",
        {"N": 384, "D": 64},
        VEC=[8, 16],
        ROWS=[1, 2, 3, 4, 6, 8],
        WIDE=[1, 2, 4],
        DEEP=[1, 2, 4],
        BLOCK=[64, 384],
        UNROLL=[1],
    ),
    "blocked_product-even": split(
        "blocked_product", ["SPLIT_J[1] >= 2", "SPLIT_K[1] <= 16"], I=16, J=64, K=128
    ),
    "blur": headline(
        "blur",
        {"N": 192, "R": 7},
        VEC=[4, 8, 16],
        ROWS=[1, 2, 3, 4, 6, 8],
        WIDE=[1, 2, 3, 4],
        STRIP=[192],
        UNROLL_X=[1, 2, 7],
        UNROLL_Y=[1],
    ),
    "blur-five": headline(
        "blur",
        {"N": 240, "R": 5},
        VEC=[8, 16],
        ROWS=[1, 2, 3, 4, 5, 6, 8, 10, 12],
        WIDE=[1, 3, 5],
        STRIP=[240],
        UNROLL_X=[1, 5],
        UNROLL_Y=[1, 5],
    ),
    "cached_product-even": split(
        "cached_product",
        ["SPLIT_I[1] * SPLIT_J[1] * SPLIT_K[1] <= 1024", "SPLIT_K[1] <= 4"],
        I=96,
        J=96,
        K=64,
    ),
    "conv2d-14": conv2d(14, 32, 64, 3),
    "conv2d-10": conv2d(10, 24, 48, 3),
    "depthwise-whole": split(
        "depthwise", ["SPLIT_I[1] * SPLIT_J[1] * SPLIT_K[1] <= 4096"], I=12, J=28, K=96, R=3
    ),
    "fir": headline(
        "fir",
        {"N": 3840, "TAPS": 64},
        VEC=[4, 8, 16],
        SUMS=[1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24],
        CHUNK=[4, 16, 64],
        UNROLL=[1, 4],
    ),
    "fir-whole": Template("bench/headline/fir.json", {"shape": {"N": 6720, "TAPS": 64}}),
    "gemv": Template(
        "examples/project/gemv.json",
        {
            "shapes": [{"m": 210, "n": 400}],
            "knobs": {"VEC": [1, 2, 4, 8, 16, 32, 64], "ROWS": list(range(1, 17))},
        },
    ),
    "fir-short": headline(
        "fir",
        {"N": 1680, "TAPS": 24},
        VEC=[8, 16],
        SUMS=list(range(1, 22)),
        CHUNK=[8, 24],
        UNROLL=[1, 2],
    ),
    "min_plus-whole": split("min_plus", [], I=32, J=192, K=48),
    "nbody-few": headline(
        "nbody",
        {"N": 720},
        VEC=[4, 8, 16],
        GROUP=[1, 3, 5, 9],
        TILE=[8, 48, 720],
        UNROLL=[1, 2],
        NEWTON=[0, 1],
    ),
    "nbody": headline(
        "nbody",
        {"N": 1920},
        VEC=[4, 8, 16],
        GROUP=[1, 2, 3, 4, 5, 6, 8],
        TILE=[8, 64, 1920],
        UNROLL=[1, 4],
        NEWTON=[0, 1],
    ),
    "sgemm-wide": sgemm(
        120,
        384,
        256,
        VEC=[4, 8, 16],
        MR=[1, 2, 4, 6, 8, 12],
        NV=[1, 2, 3, 4],
        KC=[16, 256],
        NC=[384],
        UNROLL=[1, 4],
    ),
    "sgemm-odd": sgemm(
        105,
        240,
        200,
        VEC=[8, 16],
        MR=[1, 2, 3, 4, 5, 6, 7, 8, 10, 12],
        NV=[1, 2, 3, 4, 5, 6],
        KC=[50, 200],
        NC=[240],
        UNROLL=[2],
    ),
    "sgemm-whole": sgemm(
        72,
        384,
        256,
        VEC=[4, 8, 16],
        MR=[1, 2, 4, 6, 8, 12],
        NV=[1, 2, 3, 4],
        KC=[64, 128, 256],
        NC=[96, 192, 384],
        UNROLL=[1, 2, 4],
    ),
    "transpose": headline(
        "transpose",
        {"M": 384, "N": 192},
        BLOCK_M=[16, 48, 384],
        BLOCK_N=[16, 48, 192],
        PATCH_M=[1, 2, 4, 8],
        PATCH_N=[1, 4, 16],
        BY_OUTPUT=[0, 1],
    ),
    "wave": headline(
        "wave",
        {"N": 48},
        VEC=[8, 16],
        JAM_Y=[1, 2, 3, 4, 6],
        JAM_Z=[1, 2, 3, 4],
        BLOCK_X=[16, 48],
        BLOCK_Y=[12, 48],
    ),
}
