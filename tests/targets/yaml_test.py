"""Loads the YAML export with PyYAML."""

import unittest

from config_case import ConfigContract
from target_case import ExportCase


class YamlTest(ConfigContract, ExportCase):
    target = "yaml"


if __name__ == "__main__":
    unittest.main()
