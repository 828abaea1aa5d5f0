"""A softmax and an RMSNorm in Triton. One program takes one row, a tile at a time."""

import torch
import triton
import triton.language as tl
import warpgauge


@triton.jit
def softmax_rows(x, y, cols, TILE: tl.constexpr):
    start = tl.program_id(0).to(tl.int64) * cols  # in 64 bits, for rows that start past 2^31
    lanes = tl.arange(0, TILE)
    tops = tl.full([TILE], float("-inf"), tl.float32)
    for first in range(0, cols, TILE):
        values = tl.load(x + start + first + lanes, first + lanes < cols, other=float("-inf"))
        tops = tl.maximum(tops, values.to(tl.float32))
    top = tl.max(tops, 0)
    totals = tl.zeros([TILE], tl.float32)
    for first in range(0, cols, TILE):
        values = tl.load(x + start + first + lanes, first + lanes < cols, other=float("-inf"))
        totals += tl.exp(values.to(tl.float32) - top)
    total = tl.sum(totals, 0)
    for first in range(0, cols, TILE):
        inside = first + lanes < cols
        values = tl.load(x + start + first + lanes, inside).to(tl.float32)
        tl.store(y + start + first + lanes, tl.exp(values - top) / total, inside)


@triton.jit
def rmsnorm_rows(x, weight, y, cols, eps, TILE: tl.constexpr):
    start = tl.program_id(0).to(tl.int64) * cols
    lanes = tl.arange(0, TILE)
    squares = tl.zeros([TILE], tl.float32)
    for first in range(0, cols, TILE):
        values = tl.load(x + start + first + lanes, first + lanes < cols, other=0).to(tl.float32)
        squares += values * values
    scale = tl.rsqrt(tl.sum(squares, 0) / cols + eps)
    for first in range(0, cols, TILE):
        inside = first + lanes < cols
        values = tl.load(x + start + first + lanes, inside).to(tl.float32)
        weights = tl.load(weight + first + lanes, inside).to(tl.float32)
        tl.store(y + start + first + lanes, values * scale * weights, inside)


def launch_options(cols):
    """They follow the width alone, so a row's bits do not depend on its batch."""
    tile = min(triton.next_power_of_2(cols), 8192)
    return {"TILE": tile, "num_warps": max(1, tile // 512)}


@warpgauge.kernel("softmax", name="triton", types=["bf16"])
def softmax(x):
    rows, cols = x.shape
    y = torch.empty_like(x)
    softmax_rows[(rows,)](x, y, cols, **launch_options(cols))
    return y


@warpgauge.kernel("rmsnorm", name="triton", types=["bf16"])
def rmsnorm(x, weight, eps, out):
    rows, cols = x.shape
    rmsnorm_rows[(rows,)](x, weight, out, cols, eps, **launch_options(cols))
