"""The Python package as pip installs it, with the manual's script and lines."""

import json
import os
import re
import shutil
import subprocess
import sys
import unittest

from engine_client import PACKAGE, ROOT, Engine
from torch_case import TorchCase

SCRIPT, SCHEDULER, LOAD = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/own-model.md").read_text(encoding="utf-8"), re.DOTALL
)
LOOP = """
model = task()[0]
optimizer = torch.optim.SGD(model.parameters())
{}
for _ in range(5):
    optimizer.step()
    scheduler.step()
print(type(optimizer).__name__, optimizer.param_groups[0]["lr"])
"""


class PackageTest(TorchCase):
    def python(self, *words):
        environment = os.environ | {"PYTHONPATH": str(self.folder / "site")}
        command = [sys.executable, *words]
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_it_installs_and_does_what_the_manual_shows(self):
        # From a copy, since pip builds in the source folder.
        source = shutil.copytree(PACKAGE, self.folder / "source")
        self.python("-m", "pip", "install", "--no-deps", "--target", "site", source)
        self.assertTrue((self.folder / "site/lrlab/py.typed").exists())
        self.assertIn("MIT", next(self.folder.glob("site/lrlab-*/METADATA")).read_text())

        (script := self.folder / "mine.py").write_text(SCRIPT)
        engine = Engine([sys.executable, "-m", "lrlab", script], PYTHONPATH=str(self.folder / "site"))
        self.addCleanup(engine.close)
        self.assertEqual(
            engine.describe({"model": {"kind": "python", "script": str(script)}})["batches"], 128
        )

        design = {"lrlab": 1, "steps": 10, "lr": {"kind": "formula", "expr": "t / T"}}
        (self.folder / "project.json").write_text(json.dumps(design))
        for line, wanted in (SCHEDULER, "SGD 0.0001\n"), (LOAD, "SGD 0.5\n"):
            self.assertEqual(self.python("-c", f"import lrlab\n{SCRIPT}{LOOP.format(line)}"), wanted)


if __name__ == "__main__":
    unittest.main()
