"""Runs the lines that are printed with the JSON and CSV exports."""

import unittest

from config_case import ConfigContract, LoaderContract
from target_case import ExportCase


class JsonTest(ConfigContract, ExportCase):
    target = "json"


class CsvTest(LoaderContract, ExportCase):
    target = "csv"


if __name__ == "__main__":
    unittest.main()
