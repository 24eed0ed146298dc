"""python record_ultralytics.py FILE trains a tiny classifier with the installed Ultralytics, offline."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from trainer_code import as_yaml, write_cases

FILE = Path(sys.argv[1]).resolve()
os.chdir(tempfile.mkdtemp())
os.environ |= {"YOLO_OFFLINE": "true", "YOLO_CONFIG_DIR": os.getcwd(), "YOLO_AUTOINSTALL": "false"}

import ultralytics  # noqa: E402

ultralytics.settings.update({"sync": False, "tensorboard": False})
for picture in (
    Path(f"data/{part}/{kind}/{n}.png") for part in ("train", "val") for kind in "ab" for n in range(10)
):
    picture.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (32, 32, 3), np.uint8)).save(picture)


def case(settings):
    settings = {"epochs": 6, "batch": 4, "nbs": 4} | settings
    values = {"lr": [], "last_group_lr": [], "momentum": [], "weight_decay": []}

    def note(trainer):
        # Biases come first in one version and last in another, and only weights decay.
        groups = trainer.optimizer.param_groups
        weights = max(groups, key=lambda group: group["weight_decay"])
        values["lr"].append(float(weights["lr"]))
        values["last_group_lr"].append(
            float(next(g for g in groups if g.get("param_group", "bias") == "bias")["lr"])
        )
        values["momentum"].append(float(weights.get("momentum") or weights["betas"][0]))
        values["weight_decay"].append(weights["weight_decay"])

    model = ultralytics.YOLO("yolo11n-cls.yaml")
    model.add_callback("on_train_batch_end", note)
    model.train(data="data", imgsz=64, workers=0, device="cpu", plots=False, val=False, amp=False, **settings)
    answers = {
        "version": ultralytics.__version__,
        "auto_lr": str(model.trainer.optimizer.param_groups[0]["initial_lr"]),
    }
    text = "task: classify\nmode: train\n" + as_yaml(settings)
    return {
        "text": text,
        "format": "ultralytics",
        "steps_per_epoch": len(model.trainer.train_loader),
        "answers": answers,
    } | values


CASES = {
    "SGD": {"optimizer": "SGD"},
    "cosine with accumulation": {
        "optimizer": "AdamW",
        "cos_lr": True,
        "lr0": 0.002,
        "lrf": 0.1,
        "warmup_epochs": 1.5,
        "nbs": 14,
    },
    "a warm-up longer than the run": {"optimizer": "SGD", "epochs": 2, "warmup_bias_lr": 0.0},
    "no warm-up": {"optimizer": "SGD", "epochs": 3, "warmup_epochs": 0},
    "auto": {"optimizer": "auto", "epochs": 4, "lr0": 0.5},
}
write_cases(FILE, [{"name": name} | case(settings) for name, settings in CASES.items()])
