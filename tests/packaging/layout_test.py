"""The check that keeps folders on their floors."""

import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "packaging"))

from layout import faults_in  # noqa: E402

PRIVATE = "namespace {\nint half(int value) { return value / 2; }\n} // namespace\n"


def faults_of(files):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        return "\n".join(faults_in(Path(folder)))


class LayoutTest(unittest.TestCase):
    def test_only_lower_floors_may_be_included(self):
        self.assertEqual(
            faults_of({"core/lab/a.cpp": '#include "core/base/b.h"\n#include "core/lab/c.h"'}), ""
        )
        for source, header in [
            ("core/base/a.h", "core/lab/b.h"),
            ("ui/map/a.cpp", "ui/finder/b.h"),
            ("core/lab/a.h", "ui/base/b.h"),
        ]:
            self.assertIn("not on a floor below", faults_of({source: f'#include "{header}"'}))

    def test_the_window_may_not_include_the_engine(self):
        self.assertIn("LibTorch", faults_of({"ui/lab/a.cpp": '#include "core/engine/engine.h"'}))

    def test_a_new_folder_needs_a_floor(self):
        self.assertIn("has no floor", faults_of({"core/new/a.h": ""}))

    def test_a_private_name_is_given_once_in_a_folder(self):
        self.assertIn("half is in a and b", faults_of({"ui/map/a.cpp": PRIVATE, "ui/map/b.cpp": PRIVATE}))
        self.assertEqual(faults_of({"ui/map/a.cpp": PRIVATE, "ui/runs/b.cpp": PRIVATE}), "")


if __name__ == "__main__":
    unittest.main()
