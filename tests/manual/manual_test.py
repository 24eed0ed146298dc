"""Runs the manual's commands and examples, and follows its links.

The examples of own-model.md and models.md are also run by package_test and models_against_torch_test, and
those of library.md by install_test. packaging/prove.sh runs those of installing.md.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from engine_client import Engine
from manual import FENCE, PAGES, ROOT, examples, text_of
from torch_case import TorchCase, torch

CLI = os.environ["LRLAB_CLI"]
PROJECT = {
    "lrlab": 1,
    "data": {"source": "spirals"},
    "model": {"kind": "mlp", "hidden": [8, 8]},
    "steps": 40,
    "optimizer": {"kind": "adamw"},
    "lr": {"kind": "one_cycle", "peak": 0.01},
    "groups": [{"name": "body", "match": ["fc1.*"]}, {"name": "head", "match": ["*"]}],
}
RATES = [(step, 1e-3 * step / 100) for step in range(10, 101, 10)]


def constant_run(steps):
    rows = (f"{step},1e-3,{2 + 20 / step**0.5}\n" for step in range(50, steps + 1, 50))
    return "step,lr,loss\n" + "".join(rows)


FILES = {
    "project.json": json.dumps(PROJECT),
    "model.json": '{"lrlab": 1, "model": {"kind": "python", "script": "model.py"}, "steps": 50, "lr": 0.1}',
    "model.py": examples("python", "own-model.md")[0][1],
    "houses.csv": "street,area,price\n" + "".join(f"s{n % 9},{30 + n},{9e4 + 31 * n}\n" for n in range(99)),
    "training_args.yaml": "learning_rate: 2.0e-5\nnum_train_epochs: 3\nlr_scheduler_type: cosine\n",
    "wandb_export.csv": "Step,calm-sun-1 - train/learning_rate\n" + "".join(f"{s},{r}\n" for s, r in RATES),
    "checkpoint-9000/trainer_state.json": json.dumps(
        {
            "global_step": 100,
            "max_steps": 100,
            "log_history": [{"step": s, "learning_rate": r} for s, r in RATES],
        }
    ),
    "axolotl.yml": "base_model: m\nmicro_batch_size: 2\nnum_epochs: 4\nlearning_rate: 2e-4\n",
    "design.json": '{"lrlab": 1, "steps": 6000, "lr": 1e-3}',
    "first.csv": constant_run(3000),
    "runs/second/metrics.csv": constant_run(5000),
    # Stand-ins that run the rest of their words here.
    "bin/ssh": '#!/bin/sh\nshift\nexec "$@"\n',
    "bin/srun": '#!/bin/sh\nexec "$@"\n',
    ".venv/bin/python": f'#!/bin/sh\nexec "{sys.executable}" -B "$@"\n',
}
# Those that install or build.
RUN_ELSEWHERE = re.compile(r"(sudo |tar |cmake |ctest |pip install |lrlab-[\d.]+-linux)")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class ManualTest(TorchCase):
    def workspace(self, name):
        folder = shutil.copytree(ROOT / "resources/examples/fine-tuning", self.folder / name)
        for picture in (folder / f"flowers/{kind}/{n}.png" for kind in ("iris", "rose") for n in range(5)):
            picture.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / "tests/cases/formats/images/grey-palette.png", picture)
        shutil.copytree(ROOT / "tests/cases/logs", folder / "runs")
        shutil.copytree(folder / "runs/llama_factory", folder / "output")
        for file, text in FILES.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(text)
            (folder / file).chmod(0o755)
        return folder

    def shell(self, line, folder):
        path = os.pathsep.join(map(str, [folder / "bin", Path(CLI).parent, os.environ["PATH"]]))
        environment = os.environ | {"PATH": path}
        done = subprocess.run(line, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, f"{line}\n{done.stderr}")
        return done.stdout

    def test_every_command_succeeds(self):
        usage = self.shell("./run help", ROOT)
        blocks = examples("sh")
        self.assertGreater(len(blocks), 8)
        for number, (page, block) in enumerate(blocks):
            folder = self.workspace(str(number))
            for line in block.splitlines():
                with self.subTest(page, line=line):
                    if line.startswith("./run"):
                        for word in re.findall(r"^\./run \w+|--\w+", line.split("#")[0]):
                            self.assertIn(word, usage)
                    elif not RUN_ELSEWHERE.match(line):
                        self.shell(line, folder)

    def test_every_project_and_part_of_one_trains(self):
        folder = self.workspace("projects")
        base = {key: value for key, value in PROJECT.items() if key != "groups"}
        for page, block in examples("json"):
            project = json.loads(block) if block.startswith("{") else base | json.loads("{" + block + "}")
            (folder / "example.json").write_text(json.dumps(project))
            with self.subTest(page):
                self.assertEqual(
                    json.loads(self.shell("lrlab-cli train example.json", folder))["status"], "finished"
                )

    def test_the_lessons_claim_holds(self):
        ((_, lesson),) = examples("yaml")
        (self.folder / "lesson.yaml").write_text(lesson)
        self.assertIn('"holds":true', self.shell("lrlab-cli lesson lesson.yaml", self.folder))

    def test_the_arrays_are_read(self):
        ((_, line),) = examples("python", "data-formats.md")
        arrays = {"np": np, "inputs": np.random.default_rng(0).random((30, 3)), "targets": np.arange(30) % 2}
        exec(line.replace("data.npz", str(self.folder / "data.npz")), arrays)
        self.assertEqual(json.loads(self.shell("lrlab-cli inspect data.npz", self.folder))["rows"], 30)

    def test_the_loop_follows_the_export(self):
        ((_, loop),) = examples("python", "export.md")
        design = {"steps": 9, "lr": {"kind": "one_cycle", "peak": 0.1}}
        self.cli("export", design, "--to", "pytorch", "-o", self.folder / "schedule.py")
        sys.path.insert(0, str(self.folder))
        model = torch.nn.Linear(1, 1)
        names = {"model": model, "batches": torch.ones(3, 1), "loss_of": lambda batch: model(batch).sum()}
        exec(loop, names)
        self.assertEqual(names["optimizer"].param_groups[0]["lr"], self.planned(design, "lr")[3])

    def test_the_protocols_example_is_what_an_engine_says(self):
        ((_, block),) = examples("", "protocol.md")
        engine = Engine.built_in()
        self.addCleanup(engine.close)
        for line in re.findall("→ (.*)", block):
            engine.write(line.encode())
        hello, metrics, ended = map(json.loads, re.findall("← (.*)", block))
        self.assertLessEqual(hello.items(), engine.hello.items())
        first = engine.next_event()
        self.assertEqual(
            (first["loss"][0], first["extras"]["x"][0]), (*metrics["loss"], *metrics["extras"]["x"])
        )
        while (last := engine.next_event())["type"] == "metrics":
            pass
        self.assertEqual(last["status"], ended["status"])

    def test_no_example_is_of_a_sort_that_no_test_runs(self):
        others = {(page.name, kind) for page in PAGES for kind, _ in FENCE.findall(text_of(page))}
        others = {pair for pair in others if pair[1] not in ("sh", "json", "yaml")}
        tested = {(f"{name}.md", "python") for name in ("data-formats", "export", "models", "own-model")}
        tested |= {("library.md", "cpp"), ("library.md", "cmake"), ("protocol.md", "")}
        self.assertEqual(others - tested, {("architecture.md", "")})

    def test_every_link_leads_somewhere_and_every_page_is_listed(self):
        for page in PAGES:
            for link in re.findall(r"\]\((?!http)([^)]+)\)", FENCE.sub("", text_of(page))):
                name, _, anchor = link.partition("#")
                with self.subTest(page.name, link=link):
                    self.assertTrue((target := page.parent / name if name else page).exists())
                    self.assertTrue(not anchor or anchor in anchors_of(target))
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", text_of(PAGES[0]))

    def test_every_picture_is_one_that_the_script_takes(self):
        taken = re.findall(r'take\(.*"([\w-]+)"\)', text_of(ROOT / "tests/manual/screenshots.cpp"))
        shown = {name for page in PAGES for name in re.findall(r"images/([\w-]+)\.png", text_of(page))}
        self.assertEqual(shown, set(taken))


if __name__ == "__main__":
    unittest.main()
