"""Where torch does its work, and in which precision."""

import os
from functools import partial

import torch
from torch import Tensor, nn

from tagger.errors import InputError

TYPICAL_ROWS = 256  # oneDNN lays weights out for inputs of about this many rows.

# oneDNN and torch each keep a routine for the last 1,024 shapes of input. Our batches have many
# shapes, so those would take hundreds of megabytes, and making one again is quick.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")

# A forked process has none of its parent's threads, and would wait for them for ever.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


def choose_device(name: str | None) -> torch.device:
    """Return the device with this name, or for None the best one that is present."""
    present = {
        "cuda": torch.cuda.is_available,
        "mps": torch.backends.mps.is_available,
        "cpu": lambda: True,
    }
    name = name or next(name for name, is_present in present.items() if is_present())
    if not present[name]():
        raise InputError(
            f"torch {torch.__version__} finds no {name} device on this computer. "
            "Leave out the device, to use the best one that is present."
        )
    return torch.device(name)


def has_bfloat16(device: torch.device) -> bool:
    """Whether a device has instructions for bfloat16. Without them, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def for_inference(network: nn.Module, device: torch.device) -> nn.Module:
    """Move a frozen network to a device. On x86-64, give it faster linear layers."""
    if device.type == "cpu" and torch.cpu.get_capabilities().get("avx2"):
        precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
        for name, layer in list(network.named_modules()):
            if type(layer) is nn.Linear:
                network.set_submodule(name, PackedLinear(layer, precision))
    return network.to(device).eval()


class PackedLinear(nn.Module):  # type: ignore[misc]
    """A linear layer whose weights are laid out once for oneDNN, torch's library for processors.

    A plain layer lays them out on every call. In float32 it also goes through another library,
    which is half as fast on AMD's processors.
    """

    def __init__(self, layer: nn.Linear, precision: torch.dtype) -> None:
        super().__init__()
        self.precision = precision
        weight = layer.weight.detach().to(precision)
        self.packed = torch.ops.mkldnn._reorder_linear_weight(weight, TYPICAL_ROWS)
        self.bias = None if layer.bias is None else layer.bias.detach().to(precision)

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self.precision)
        return torch.ops.mkldnn._linear_pointwise(inputs, self.packed, self.bias, "none", [], "")
