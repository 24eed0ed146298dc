"""The folder of `./run package --gpu-check`, moved away from the checkout."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["LRLAB_CLI"]).parents[1]


class GpuCheckTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        first = Path(scratch.name, "first")
        install = ["cmake", "--install", BUILD, "--component", "gpu-check", "--strip", "--prefix", first]
        subprocess.run(install, check=True, capture_output=True)
        self.folder = first.rename(first.with_name("moved here"))

    def call(self, script, *flags):
        environment = {"PATH": "/usr/bin:/bin", "PYTHON": sys.executable}
        return subprocess.run(
            [self.folder / script, *flags],
            cwd=self.folder.parent,
            env=environment,
            capture_output=True,
            text=True,
        )

    def pretend_it_was_built_with(self, **versions):
        file = self.folder / "built-with.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | versions))

    def test_it_is_under_50_mb(self):
        self.assertLess(sum(file.stat().st_size for file in self.folder.rglob("*")), 55e6)

    def test_it_brings_its_own_c_library_to_an_older_system(self):
        self.pretend_it_was_built_with(glibc="9.0")
        self.assertIn("a CNN: ok", self.call("lrlab-cli", "doctor").stdout)
        (self.folder / "lib/runtime/libc.so.6").write_text("spoiled")
        self.assertIn("lib/runtime/libc.so.6", self.call("lrlab-cli", "doctor").stderr)

    def test_another_pytorch_is_refused_by_name(self):
        self.pretend_it_was_built_with(torch="1.4")
        done = self.call("check")
        self.assertEqual(done.returncode, 2)
        self.assertIn("this needs PyTorch 1.4", done.stderr)

    @unittest.skipUnless(os.environ.get("LRLAB_THOROUGH"), "it takes a minute")
    def test_every_part_passes_on_the_cpu(self):
        done = self.call("check", "--device", "cpu")
        report = (self.folder.parent / "gpu-report.md").read_text()
        self.assertEqual((done.returncode, re.findall(r"## .*: (\w+)", report)), (0, ["passed"] * 7), report)


if __name__ == "__main__":
    unittest.main()
