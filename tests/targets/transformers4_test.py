"""The same in the oldest Transformers that the export runs in."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(sys.prefix, "transformers4")))

import transformers
from transformers_test import TransformersSituationsTest, TransformersTest  # noqa: F401

if __name__ == "__main__":
    assert transformers.__version__.startswith("4.")
    unittest.main()
