"""The two shipped scripts, with the real timm and Transformers. The first downloads 47 MB of weights."""

import json
import math
import runpy
import sys
import unittest

from engine_client import PACKAGE, Engine
from torch_case import TorchCase

sys.path.insert(0, str(PACKAGE))
EXAMPLES = PACKAGE / "examples"
PYTHON = ("--allow-python", "--python", sys.executable)


def example(name):
    project = json.loads((EXAMPLES / f"{name}.json").read_text())
    project["model"]["script"] = str(EXAMPLES / project["model"]["script"])
    return project


class ExamplesTest(TorchCase):
    def test_each_project_describes_its_script_as_it_is(self):
        for name in "resnet18", "text_model":
            with self.subTest(name):
                project = example(name)
                engine = Engine.python(project["model"]["script"])
                self.addCleanup(engine.close)
                found = engine.describe({"model": project["model"]})
                saved = project["described"]
                self.assertEqual({key: found.get(key) for key in saved}, saved)

    def test_the_resnet_is_fine_tuned_and_its_export_takes_the_model(self):
        project = example("resnet18") | {"epochs": 1}
        result = json.loads(self.cli("train", project, *PYTHON))
        self.assertGreater(result["val_accuracy"], 0.4)
        model = runpy.run_path(project["model"]["script"])["task"]().model
        optimizer = self.export(project)["make_optimizer"](model)
        early, late, head = (group["lr"] for group in optimizer.param_groups)
        self.assertAlmostEqual(early / head, 0.1)
        self.assertAlmostEqual(late / head, 0.3)

    def test_the_text_model_learns(self):
        rows = self.train(example("text_model") | {"epochs": 1}, *PYTHON)
        self.assertAlmostEqual(float(rows[0]["loss"]), math.log(256), delta=0.2)
        self.assertLess(float(rows[-1]["val_loss"]), 3)


if __name__ == "__main__":
    unittest.main()
