"""`python -m lrlab SCRIPT`: an lrlab engine for the model in SCRIPT."""

import argparse
import re
import sys
import warnings
from pathlib import Path

from lrlab.engine.streams import Streams
from lrlab.errors import InputError


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m lrlab", description="An lrlab engine on standard input and output, for your model."
    )
    parser.add_argument("script", type=Path, help="a Python file with a function task()")
    parser.add_argument("--device", default="auto", metavar="auto|cpu|cuda[:N]")
    parser.add_argument("--threads", type=int, default=0, metavar="N", help="by default, PyTorch's choice")
    arguments = parser.parse_args()
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", arguments.device):
        parser.error(f"--device: expected auto, cpu, cuda or cuda:N, got {arguments.device}")
    if arguments.threads < 0:
        parser.error(f"--threads: expected a number above 0, got {arguments.threads}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    # Before torch is imported, since that may print.
    streams = Streams()
    warnings.filterwarnings("ignore", message="Failed to initialize NumPy")
    try:
        import torch
    except (ImportError, OSError) as error:
        sys.exit(f"lrlab needs PyTorch, which {sys.executable} cannot import ({error}); pip install torch")
    if torch.__version__ < "2.7":
        sys.exit(f"lrlab needs PyTorch 2.7 or later, and {sys.executable} has {torch.__version__}")
    from lrlab.engine.device import choose_device
    from lrlab.engine.server import Server

    if arguments.threads:
        torch.set_num_threads(arguments.threads)
    try:
        server = Server(streams, arguments.script, choose_device(arguments.device))
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    server.serve()


if __name__ == "__main__":
    main()
