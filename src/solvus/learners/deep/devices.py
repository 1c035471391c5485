"""Where a network trains, and in what precision."""

import torch

from solvus.errors import SolvusError


def choose_device(device: str) -> str:
    """The device itself if PyTorch can use it; for "auto", CUDA if there is one, else the CPU."""
    if device == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    try:
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise SolvusError(
            f"PyTorch cannot use the device {device!r} here; try auto, cpu or cuda"
        ) from error
    return device


def has_bfloat16(device: str) -> bool:
    """Whether the hardware itself multiplies in bfloat16. Emulation is slower than float32."""
    kind = torch.device(device).type
    if kind == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return kind == "cpu" and torch.cpu._is_avx512_bf16_supported()
