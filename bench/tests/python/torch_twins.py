"""Row kernels with the usual flaws, in PyTorch, for either device. Each must fail a plain run."""

import torch
import warpgauge


def flawed(operation, types=("f32", "f16", "bf16")):
    """The function gets its arrays in f32, and its result is rounded once."""

    def register(function):
        def kernel(*arguments):
            wide = [each.float() if torch.is_tensor(each) else each for each in arguments]
            return function(*wide).to(arguments[0].dtype)

        return warpgauge.kernel(operation, name=function.__name__, types=types)(kernel)

    return register


def mean(x):
    return x.mean(1, keepdim=True)


def shares(powers, counted=None):
    return powers / (powers if counted is None else counted).sum(1, keepdim=True)


@flawed("softmax")
def zeros(x):
    return torch.zeros_like(x)


@flawed("softmax")
def no_maximum(x):
    return shares(x.exp())


@flawed("softmax")
def maximum_from_zero(x):
    return shares((x - x.amax(1, keepdim=True).clamp(min=0)).exp())


@flawed("softmax")
def maximum_from_a_constant(x):
    return shares((x - x.amax(1, keepdim=True).clamp(min=-10_000)).exp())


@flawed("softmax")
def last_term_dropped(x):
    powers = (x - x.amax(1, keepdim=True)).exp()
    return shares(powers, powers[:, :-1])


@flawed("softmax")
def nan_after_a_mask(x):
    first = x[:, :32].amax(1, keepdim=True)
    return x.softmax(1) * (first - first).exp()


@warpgauge.kernel("softmax", types=["bf16"])
def subtracts_in_16_bits(x):
    return shares((x - x.amax(1, keepdim=True)).exp().float()).to(x.dtype)


@flawed("rmsnorm")
def no_eps(x, weight, eps):
    return x * mean(x * x).rsqrt() * weight


@flawed("rmsnorm")
def dropped_tail(x, weight, eps):
    whole = x[:, : x.shape[1] // 8 * 8]
    return x * ((whole * whole).sum(1, keepdim=True) / x.shape[1] + eps).rsqrt() * weight


@flawed("rmsnorm")
def spills_into_the_next_row(x, weight, eps):
    extra = x.roll(-1, 0)[:, :1] ** 2 * (x.shape[1] % 2)
    return x * (mean(x * x) + extra / x.shape[1] + eps).rsqrt() * weight


@flawed("rmsnorm")
def wrong_column(x, weight, eps):
    return x * (mean(x * x) + eps).rsqrt() * weight.roll(1)


@flawed("layernorm")
def one_pass(x, weight, bias, eps):
    return (x - mean(x)) * (mean(x * x) - mean(x) ** 2 + eps).rsqrt() * weight + bias


@flawed("layernorm")
def padding_lanes(x, weight, bias, eps):
    padded = torch.nn.functional.pad(x, (0, -x.shape[1] % 1024))
    variance = ((padded - mean(x)) ** 2).sum(1, keepdim=True) / x.shape[1]
    return (x - mean(x)) * (variance + eps).rsqrt() * weight + bias


@flawed("layernorm", types=("f32", "f16"))
def unbiased(x, weight, bias, eps):
    return (x - mean(x)) * (x.var(1, keepdim=True) + eps).rsqrt() * weight + bias


@flawed("layernorm")
def no_bias(x, weight, bias, eps):
    return torch.nn.functional.layer_norm(x, weight.shape, weight, None, eps)
