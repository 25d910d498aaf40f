"""Where PyTorch runs: on a CUDA GPU if there is one, and otherwise, slowly, on the CPU."""

from collections.abc import Callable

import torch

GPU: bool = torch.cuda.is_available()
DEVICE = "cuda" if GPU else "cpu"


def graphed(work: Callable[[], None]) -> Callable[[], None]:
    """The same work as one CUDA graph: these kernels are too small to launch one by one."""
    if not GPU:
        return work
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        work()
        work()
    torch.cuda.current_stream().wait_stream(stream)
    with torch.cuda.graph(graph):
        work()
    replay: Callable[[], None] = graph.replay
    return replay


def synchronise() -> None:
    if GPU:
        torch.cuda.synchronize()
