"""What `lrlab-cli export` does for every target: its flags, its refusals and the note of the design."""

import ast
import json
import re
import time
import unittest
import zlib

from designs import ADAMW, GROUPED, HOSTILE_NAMES, ONE_CYCLE, RATES, RUN, WARMUP_COSINE
from target_case import ExportCase

# The most lines that each may take for a warm-up and a cosine.
PYTHON_TARGETS = {
    "pytorch": 330,
    "lightning": 340,
    "transformers": 280,
    "fastai": 360,
    "optax": 40,
    "keras": 55,
    "mmengine": 380,
}
SWITCHING = [{"kind": "adam"}, {"kind": "sgd", "at": 10}]
TWO_RATES = [{"name": "slow", "match": ["a"], "lr_scale": 0.25}, {"name": "fast", "match": ["*"]}]

TRAINERS = (
    "transformers-yaml",
    "llama-factory",
    "axolotl",
    "timm",
    "ultralytics",
    "torchtitan",
    "megatron",
    "kohya",
)


class ExportCommandTest(ExportCase):
    def noted_design(self, text):
        code, checksum, design = re.fullmatch(
            r"(.*\n)# lrlab design (\w{8}): ([ -~]*)\n", text, re.S
        ).groups()
        self.assertEqual(checksum, format(zlib.crc32(re.sub("[ \t\r\n]", "", code).encode()), "08x"))
        return json.loads(design)

    def test_the_designs_cover_every_kind_and_target(self):
        kinds = re.search(r"expected one of (.*)", self.refusal({**RUN, "lr": {}}, "csv"))[1]
        self.assertEqual(set(kinds.split(", ")), {rate["kind"] for rate in RATES.values()} | {"mirror"})
        targets = re.search(r"One of (.*)", self.cli("export", {}, "--help"))[1]
        self.assertEqual(
            set(targets.split(", ")), {*PYTHON_TARGETS, *TRAINERS, "deepspeed", "json", "yaml", "csv"}
        )

    def test_a_design_goes_into_a_config(self):
        config, text = self.folder / "c.toml", "[optimizer]\nlr = 1e-3 # peak\n[training]\nsteps = 24\n"
        config.write_text(text)
        design = {"steps": 24, **ADAMW, "lr": {"kind": "linear", "peak": 0.5, "warmup": 4}}
        refused = self.call("export", design, "--into", config, "-o", config)
        self.assertEqual((refused.returncode, config.read_text()), (2, text))
        self.assertIn(b"--approximate", refused.stderr)
        printed = self.cli("export", design, "--into", config, "--approximate")
        self.assertEqual((config.read_text(), "lr = 0.5 # peak\n" in printed), (text, True))
        self.cli("export", design, "--into", config, "--approximate", "-o", config)
        self.assertEqual(config.read_text(), printed)

    def test_a_plain_design_is_a_short_file_at_any_length(self):
        project = {"steps": 100_000_000, **ADAMW, "lr": {**WARMUP_COSINE, "warmup": "1%"}}
        for target, most in {**PYTHON_TARGETS, "deepspeed": 30, "json": 15, "yaml": 25}.items():
            with self.subTest(target):
                start = time.monotonic()
                text = self.cli("export", project, "--to", target, "--approximate")
                self.assertLess(time.monotonic() - start, 10)
                self.assertLessEqual(text.count("\n"), most)

    def test_an_export_has_only_what_its_design_needs_and_names_its_batch(self):
        project = {"steps": 24, "data": {"source": "spirals", "batch_size": 50}, "accumulate": 2}
        text = self.cli("export", {**project, "lr": WARMUP_COSINE}, "--to", "pytorch")
        self.assertEqual(re.findall(r"def (\w+)_curve", text), ["cosine"])
        self.assertNotRegex(text, "MixedOptimizer|before_step|import lrlab|from lrlab|# if ")
        self.assertIn("tuned at a batch size of 100", text)

    def test_python_ends_with_the_design_and_names_stay_text(self):
        groups = [{"name": name, "match": [name]} for name in HOSTILE_NAMES]
        design = {"lrlab": 1, **ADAMW, "lr": RATES["list"], "groups": groups}
        for target in PYTHON_TARGETS:
            with self.subTest(target):
                text = self.cli(
                    "export", {**design, "data": {"source": "spirals"}, "epochs": 2}, "--to", target
                )
                noted = self.noted_design(text)
                lists = [node for node in ast.parse(text).body if isinstance(node, ast.Assign)]
                table = next(node.value for node in lists if node.targets[0].id == noted["lr"]["values"])
                noted["lr"]["values"] = ast.literal_eval(table)
                self.assertEqual(noted, {**design, "steps": 92, "steps_per_epoch": 46})
                self.assertFalse([node for node in ast.parse(text).body if isinstance(node, ast.Raise)])

    def test_flags_change_the_design_that_is_noted(self):
        flags = ["--steps", "2.4e3", "--steps-per-epoch", 100, "--match", "all=a.*,b.*", "--match", "all=c"]
        noted = self.noted_design(self.cli("export", {**RUN, "lr": WARMUP_COSINE}, "--to", "pytorch", *flags))
        self.assertEqual([noted["steps"], noted["steps_per_epoch"], noted["lr"]["warmup"]], [2400, 100, 400])
        self.assertEqual(noted["groups"], [{"name": "all", "match": ["a.*", "b.*", "c"]}])

    def test_the_runs_accumulation_replaces_the_projects(self):
        text = self.cli("export", {**RUN, "lr": 1, "accumulate": 2}, "--to", "deepspeed", "--accumulate", 8)
        self.assertEqual(json.loads(text)["gradient_accumulation_steps"], 8)

    def test_what_the_flags_or_the_target_take_away_is_told(self):
        for target, design, flags, notice in (
            ("pytorch", {}, ["--per-epoch"], "stays at 0 for the whole first epoch, 4 steps"),
            ("pytorch", {}, ["--per-epoch", "--steps-per-epoch", 12], "takes only 2 values"),
            ("json", {}, ["--steps", 5], "lr.warmup: in 5 steps it shrinks to nothing"),
            ("keras", {}, ["--match", "all=encoder.*"], "trains every parameter"),
            ("csv", {"accumulate": 3, "clip_norm": 2}, [], "(?s)accumulates 3 batches.*norm of 2"),
            ("transformers", {"weight_decay": 0.1}, [], "(?s)usual clipping.*biases and norms"),
        ):
            with self.subTest(notice):
                self.cli("export", {**RUN, "lr": WARMUP_COSINE, **design}, "--to", target, *flags)
                self.assertRegex(self.messages, notice)

    def test_bad_flags_are_named(self):
        for flags, message in (
            (["--steps", "0"], "--steps: expected"),
            (["--steps", "1e9"], "--steps: expected"),
            (["--steps-per-epoch", "2.5"], "--steps-per-epoch: expected"),
            (["--steps", "9", "--per-epoch"], "give --steps-per-epoch"),
            (["--match", "slow"], "expected GROUP=PATTERN"),
            (["--match", "sloww=a"], 'did you mean "slow"'),
            (["--match", "slow="], r"groups\[0\].match: expected at least one pattern"),
            (["--match", "slow=\udcff"], "UTF-8"),
        ):
            with self.subTest(flags):
                self.assertRegex(
                    self.refusal({**RUN, "lr": 1, "groups": TWO_RATES}, "pytorch", *flags), message
                )

    def test_what_has_a_near_match_is_refused_until_that_is_allowed(self):
        for target, design, flags, problem, nearest, instead in (
            (
                "keras",
                {"groups": TWO_RATES},
                [],
                'group "slow"',
                "optax",
                "in lr the largest error is 0.075, at step 9",
            ),
            (
                "keras",
                {"momentum": {"kind": "mirror"}},
                [],
                "momentum",
                "optax",
                "holds 0.9; the largest error is 0.05",
            ),
            ("keras", {"optimizer": {"kind": "nadam"}}, [], "momentum_decay", "pytorch", "warms up"),
            ("optax", {"optimizer": SWITCHING}, [], "switch to sgd", "pytorch", "adam goes on to the end"),
            ("optax", {"optimizer": {"kind": "adam", "amsgrad": True}}, [], "amsgrad", "keras", "shorter"),
            ("deepspeed", {}, [], "one_cycle", "pytorch", "OneCycle stands in; the largest error is"),
            (
                "deepspeed",
                {"lr": 1, "optimizer": {"kind": "sgd", "interval": 2}},
                [],
                "once in 2",
                "pytorch",
                "left out",
            ),
            (
                "pytorch",
                {"optimizer": SWITCHING},
                ["--per-epoch"],
                "within an epoch",
                "transformers",
                "step 12",
            ),
        ):
            with self.subTest(target=target, problem=problem):
                project = {**RUN, "lr": ONE_CYCLE, **design}
                self.assertRegex(
                    self.refusal(project, target, *flags), f"{problem}.* is {nearest}.*--approximate"
                )
                self.cli("export", project, "--to", target, "--approximate", *flags)
                self.assertRegex(self.messages, f"{problem}.*{instead}")

    def test_what_has_none_is_refused_even_then(self):
        for target, kind, nearest in (
            ("optax", "ftrl", "keras"),
            ("deepspeed", "schedule_free_adamw", "pytorch"),
            ("lightning", "trust_ncg", "json"),
            ("transformers", "lbfgs", "pytorch"),
            ("fastai", "lbfgs", "lightning"),
            ("mmengine", "lbfgs", "pytorch"),
            ("optax", "muon", "pytorch"),
            ("keras", "radam", "optax"),
            ("deepspeed", "muon", "pytorch"),
        ):
            with self.subTest(target):
                message = self.refusal({**RUN, "lr": 1, "optimizer": {"kind": kind}}, target, "--approximate")
                self.assertRegex(message, f"project.json: optimizer: .*{kind}.* is {nearest}\n")

    def test_the_table_says_what_it_leaves_out_and_schedule_prints_no_loader(self):
        project = {**RUN, **GROUPED, "optimizer": SWITCHING}
        table = self.cli("export", project, "--to", "csv")
        self.assertIn("switches to sgd at step 10", self.messages)
        self.assertEqual(self.cli("schedule", project), table)
        self.assertNotIn("import csv", self.messages)


if __name__ == "__main__":
    unittest.main()
