"""The package and the PyTorch export, prepared by Accelerate."""

import unittest

from situations import Situations
from target_case import ExportCase


class PackageTest(Situations, ExportCase):
    loop = "accelerated"


class ExportTest(Situations, ExportCase):
    target, loop = "pytorch", "accelerated"


if __name__ == "__main__":
    unittest.main()
