# PyTorch's own fused attention. On a GPU, BACKEND picks its kernel.
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

BACKEND = "CUDNN_ATTENTION"

# The later ones serve the shapes that the first does not take. Choosing takes longer than the
# launch, so it is done once and never undone.
order = [getattr(SDPBackend, BACKEND), SDPBackend.FLASH_ATTENTION, SDPBackend.MATH]
choice = sdpa_kernel(order, set_priority=True)
choice.__enter__()


def solve(q, k, v):
    # Its fused kernels need an axis for the batch.
    return torch.nn.functional.scaled_dot_product_attention(
        q[None], k[None], v[None], is_causal=True
    )[0]
