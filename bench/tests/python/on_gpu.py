"""What only a GPU can show of Python kernels."""

import cupy
import torch
import warpgauge


@warpgauge.kernel("softmax", library="cupy", types=["f32"])
def in_cupy(x):
    powers = cupy.exp(x - x.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


@warpgauge.kernel("softmax", types=["bf16"])
def synchronises(x):
    y = x.softmax(1)
    torch.cuda.synchronize()
    return y


@warpgauge.kernel("sum")
def total(x):
    return x.sum()


@warpgauge.kernel("softmax", types=["bf16"])
def other_stream(x):
    with torch.cuda.stream(torch.cuda.Stream()):
        return x.softmax(1)
