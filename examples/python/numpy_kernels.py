"""Kernels that need no GPU: `warpgauge try numpy_kernels.py`."""

import numpy as np
import warpgauge


@warpgauge.kernel("softmax", library="numpy", types=["f32"])
def shifted(x):
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


@warpgauge.kernel("rmsnorm", library="numpy", types=["f32"])
def in_place(x, weight, eps, out):
    scale = 1 / np.sqrt(np.mean(x * x, axis=1, keepdims=True) + np.float32(eps))
    np.multiply(x, scale, out=out)
    out *= weight
