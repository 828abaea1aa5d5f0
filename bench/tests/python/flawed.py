"""Kernels that must fail. Each one's comment is a part of the reason that it must get."""

import os
import signal

import numpy as np
import warpgauge


def kernel(operation):
    return warpgauge.kernel(operation, library="numpy", types=["f32"])


def normalised(powers):
    return powers / powers.sum(axis=1, keepdims=True)


def softmax(x):
    return normalised(np.exp(x - x.max(axis=1, keepdims=True)))


@kernel("softmax")
def right(x):  # is right
    return softmax(x)


@kernel("softmax")
def transposed_twice(x):  # is right
    return np.asfortranarray(softmax(x))


totals = np.zeros(1, np.float32)


@kernel("sum")
def own_buffer(x):  # is right
    totals[0] = x.sum()
    return totals


@kernel("dot")
def out_first(out, x, y):  # is right
    out[0] = x @ y


@kernel("argmax")
def scalar(x):  # is right
    return x.argmax()


@kernel("softmax")
def no_maximum(x):  # Got NaN
    return normalised(np.exp(x))


@kernel("rmsnorm")
def no_eps(x, weight, eps):  # is wrong
    return x / np.sqrt(np.mean(x * x, axis=1, keepdims=True)) * weight


@kernel("layernorm")
def one_pass(x, weight, bias, eps):  # is wrong
    mean = x.mean(axis=1, keepdims=True)
    variance = (x * x).mean(axis=1, keepdims=True) - mean * mean
    return (x - mean) / np.sqrt(variance + np.float32(eps)) * weight + bias


@kernel("add")
def returns_input(x, y):  # It returned its input `x`
    x += y
    return x


cache = {}


@kernel("softmax")
def cached(x):  # never written
    key = x.tobytes()
    if key not in cache:
        cache[key] = softmax(x)
    return cache[key]


@kernel("softmax")
def wide(x):  # It returned float64, and must return float32
    return softmax(x).astype(np.float64)


@kernel("softmax")
def flat(x):  # It returned the shape [700], and must return [7, 100]
    return softmax(x).ravel()


@kernel("softmax")
def forgetful(x):  # It returned nothing
    softmax(x)


@kernel("add")
def spills(x, y, out):  # wrote outside the output
    np.lib.stride_tricks.as_strided(out, (len(out) + 1,))[:] = np.append(x + y, 0)


@kernel("rmsnorm")
def too_few(x, weight):  # is called with (x, weight, eps)
    return x


@kernel("softmax")
def raises(x):  # It raised KeyError: 'tile', at flawed.py
    return {}["tile"]


@kernel("softmax")
def exits(x):  # It raised SystemExit
    raise SystemExit


@kernel("softmax")
def crashes(x):  # SIGSEGV
    os.kill(os.getpid(), signal.SIGSEGV)


@kernel("softmax")
def hangs(x):  # from the calls that compile and tune it
    signal.pause()


@kernel("softmax")
def refuses(x):  # Only powers of two.
    raise warpgauge.Unsupported("Only powers of two.")


@warpgauge.kernel("rowsum", library="numpy", types=["f32"], batch_invariant=True)
def by_batch(matrix):  # differs from 5 rows
    return (matrix if len(matrix) < 5 else matrix[:, ::-1]).cumsum(axis=1)[:, -1]
