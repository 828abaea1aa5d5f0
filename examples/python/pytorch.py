"""PyTorch's row operations as variants: `torch` is eager, and `torch-compiled` is compiled."""

import torch
import warpgauge
from torch.nn import functional

# Each shape is compiled for, and PyTorch would otherwise go back to eager after eight of them.
torch._dynamo.config.recompile_limit = torch._dynamo.config.accumulated_recompile_limit = 10_000
torch._dynamo.config.fail_on_recompile_limit_hit = True


def softmax(x):
    return torch.softmax(x, dim=1)


def rmsnorm(x, weight, eps):
    return functional.rms_norm(x, weight.shape, weight, eps)


def layernorm(x, weight, bias, eps):
    return functional.layer_norm(x, weight.shape, weight, bias, eps)


def rowsum(matrix):
    return matrix.sum(1, dtype=torch.float32)


for function in (softmax, rmsnorm, layernorm, rowsum):
    types = ["f32", "f16", "bf16"]
    compiled = torch.compile(function, dynamic=False, fullgraph=True)
    warpgauge.kernel(function.__name__, name="torch", types=types)(function)
    warpgauge.kernel(function.__name__, name="torch-compiled", types=types)(compiled)
