"""`cmake --install`, in a folder that is then moved."""

import csv
import io
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from manual import ROOT, examples

BUILD = Path(os.environ["LRLAB_CLI"]).parents[1]
PROJECT = ROOT / "resources/examples/spirals.json"


class InstallTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(dir=BUILD)
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.output("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved here")
        cls.cli = cls.prefix / "bin/lrlab-cli"

    @staticmethod
    def output(*words, **environment):
        done = subprocess.run(words, env=os.environ | environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def needs(self, *tools):
        if not all(map(shutil.which, tools)) or not (self.prefix / "bin/lrlab").exists():
            self.skipTest("./run package installs what checks the desktop's files")

    def test_it_trains_with_the_libraries_that_it_carries(self):
        self.assertEqual(json.loads(self.output(self.cli, "train", PROJECT))["status"], "finished")
        (torch,) = [line for line in self.output("ldd", self.cli).splitlines() if "libtorch_cpu" in line]
        self.assertIn(str(self.prefix), torch)

    def test_the_manuals_program_builds_against_the_core(self):
        ((_, program),), ((_, recipe),) = examples("cpp", "library.md"), examples("cmake", "library.md")
        self.assertLessEqual(len(program.splitlines()), 10)
        (source := self.folder / "outside").mkdir()
        (source / "rates.cpp").write_text(program)
        (source / "CMakeLists.txt").write_text(recipe)
        self.output(
            "cmake", "-GNinja", "-S", source, "-B", source / "build", f"-DCMAKE_PREFIX_PATH={self.prefix}"
        )
        self.output("cmake", "--build", source / "build")
        rows = csv.DictReader(io.StringIO(self.output(self.cli, "schedule", PROJECT)))
        rates = self.output(source / "build/rates", PROJECT).split()
        self.assertEqual([*map(float, rates)], [float(row["lr"]) for row in rows])

    def test_bash_completes_commands_flags_and_targets(self):
        script = 'source "$0"; COMP_WORDS=(lrlab-cli "$@"); COMP_CWORD=$#; _lrlab_cli; echo "${COMPREPLY[*]}"'
        completions = self.prefix / "share/bash-completion/completions/lrlab-cli"
        for typed, offered in (
            ("s", "schedule suggest sweep serve"),
            ("train p.json --st", "--stepping --stop-at"),
            ("export p.json --to k", "keras kohya"),
            ("train p", ""),
        ):
            self.assertEqual(self.output("bash", "-c", script, completions, *typed.split()).strip(), offered)

    def test_the_manual_page_has_each_commands_flags(self):
        page = (self.prefix / "share/man/man1/lrlab-cli.1").read_text().replace("\\-", "-")
        self.assertIn("--checkpoint-every", page.split(".SS train PROJECT")[1].split(".SS")[0])

    def test_the_desktops_files_are_valid(self):
        self.needs("desktop-file-validate", "appstreamcli")
        self.assertEqual(self.output("desktop-file-validate", *self.prefix.glob("share/applications/*")), "")
        self.output("appstreamcli", "validate", "--no-net", *self.prefix.glob("share/metainfo/*"))

    def test_a_project_is_told_from_other_json(self):
        self.needs("update-mime-database", "gio")
        self.output("update-mime-database", self.prefix / "share/mime")
        (other := self.folder / "other.json").write_text('{"name": "lrlab"}')
        for file, wanted in (PROJECT, "application/x-lrlab-project+json"), (other, "application/json"):
            said = self.output(
                "gio", "info", "-a", "standard::content-type", file, XDG_DATA_HOME=str(self.prefix / "share")
            )
            self.assertEqual(said.split()[-1], wanted)


if __name__ == "__main__":
    unittest.main()
