"""Records the logs of README.md. Each imports its own writer, so one can be run without the rest."""

import math
import os
import shutil
import socket
import sqlite3
import sys
import tempfile
from pathlib import Path

os.environ.update(
    WANDB_MODE="offline",
    WANDB_ERROR_REPORTING="false",
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_ALLOW_FILE_STORE="true",
    DO_NOT_TRACK="1",
    HF_HUB_OFFLINE="1",
    YOLO_OFFLINE="true",
    YOLO_CONFIG_DIR=tempfile.mkdtemp(),
)
socket.gethostname = lambda: "host"
HERE = Path(__file__).resolve().parent
STEPS, WARMUP, PEAK = 100, 10, 0.01


def share(step):
    return (
        step / WARMUP if step < WARMUP else (1 + math.cos(math.pi * (step - WARMUP) / (STEPS - WARMUP))) / 2
    )


def loss(step):
    return 2 + 3 / (1 + step)


def row(step):
    return {"lr": PEAK * share(step), "loss": loss(step)} | (
        {"val_loss": 1 + loss(step)} if step % 20 == 19 else {}
    )


def pytorch():
    import torch
    from torch.utils.tensorboard import SummaryWriter

    for first, last, extra in (0, 70, 0), (50, STEPS, 0.5):
        with SummaryWriter(".") as writer:
            writer.add_text("notes", "not a number")
            writer.add_image("sample", torch.zeros(3, 4, 4), first)
            writer.add_histogram("weights", torch.arange(4.0), first, bins="auto")
            for step in range(first, last):
                writer.add_scalar("Loss/train", loss(step) + extra, step)
                writer.add_scalar(
                    "LearningRate", PEAK * share(step), step, new_style=True, double_precision=True
                )
                if step % 20 == 19:
                    writer.add_scalar("Loss/val", 1 + loss(step) + extra, step // 20)
    return "events*"


def tensorflow():
    import tensorflow as tf

    with tf.summary.create_file_writer(".").as_default():
        tf.summary.text("notes", "not a number", 0)
        tf.summary.histogram("weights", [1.0, 2.0], 0, buckets=1)
        for step in range(STEPS):
            for name, value in row(step).items():
                tf.summary.scalar(name, value, step)
    return "events*"


def keras():
    import keras
    import numpy as np

    model = keras.Sequential([keras.Input((2,)), keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    callbacks = [
        keras.callbacks.LearningRateScheduler(lambda epoch: PEAK * share(20 * epoch)),
        keras.callbacks.TensorBoard(".", write_graph=False),
    ]
    rows = np.ones((20, 2)), np.ones(20)
    model.fit(*rows, batch_size=1, epochs=5, validation_data=rows, callbacks=callbacks, verbose=0)
    return "*/events*"


def lightning():
    import lightning as L
    import torch

    class Module(L.LightningModule):
        def __init__(self):
            super().__init__()
            self.layer = torch.nn.Linear(1, 1)

        def training_step(self, batch):
            self.log("train_loss", loss(self.global_step), on_epoch=True)
            return self.layer(batch).sum()

        def validation_step(self, batch):
            self.log("val_loss", 1 + loss(self.global_step - 1))

        def configure_optimizers(self):
            groups = [{"params": self.layer.bias, "lr": PEAK / 10}, {"params": self.layer.weight}]
            optimizer = torch.optim.AdamW(groups, PEAK)
            scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, share)
            return [optimizer], [{"scheduler": scheduler, "interval": "step"}]

    rows = torch.utils.data.DataLoader(torch.ones(20, 1))
    L.Trainer(
        max_steps=STEPS,
        logger=L.pytorch.loggers.CSVLogger("."),
        log_every_n_steps=5,
        enable_checkpointing=False,
        num_sanity_val_steps=0,
        callbacks=[L.pytorch.callbacks.LearningRateMonitor(log_momentum=True)],
    ).fit(Module(), rows, rows)
    return "*/*/metrics.csv"


def timm():
    from timm.utils import update_summary

    for epoch in range(5):
        trained, validated = (
            {"loss": loss(20 * epoch + 19)},
            {"loss": 1 + loss(20 * epoch + 19), "top1": 15 * epoch},
        )
        # A resumed run writes its header again.
        update_summary(epoch, trained, validated, "summary.csv", PEAK * share(20 * epoch), epoch in (0, 3))
    return "summary.csv"


def ultralytics():
    from PIL import Image
    from ultralytics import YOLO, settings, utils

    settings.update(sync=False, tensorboard=False, mlflow=False, wandb=False)
    (utils.USER_CONFIG_DIR / "Arial.ttf").touch()
    for name in "images", "labels":
        Path(name).mkdir()
    for index in range(4):
        Image.new("RGB", (64, 64), (60 * index, 0, 0)).save(f"images/{index}.png")
        Path(f"labels/{index}.txt").write_text("0 0.5 0.5 0.5 0.5\n")
    Path("data.yaml").write_text(f"{{path: {Path.cwd()}, train: images, val: images, names: [box]}}")
    options = {"imgsz": 64, "batch": 2, "amp": False, "plots": False, "workers": 0, "optimizer": "SGD"}
    YOLO("yolov8n.yaml").train(data="data.yaml", epochs=3, project=Path.cwd(), name="train", **options)
    return "train/results.csv"


def mmengine():
    import torch
    from mmengine.evaluator import BaseMetric
    from mmengine.model import BaseModel
    from mmengine.runner import Runner

    class Model(BaseModel):
        def __init__(self):
            super().__init__()
            self.layer = torch.nn.Linear(1, 1)

        def forward(self, inputs, mode):
            return {"loss": self.layer(inputs).square().sum()} if mode == "loss" else [{}]

    class Accuracy(BaseMetric):
        default_prefix = "accuracy"

        def process(self, batch, samples):
            self.results.append(0)

        def compute_metrics(self, results):
            return {"top1": 75.0}

    rows = torch.utils.data.DataLoader([{"inputs": torch.ones(1)}] * 20)
    Runner(
        Model(),
        ".",
        rows,
        rows,
        train_cfg={"by_epoch": True, "max_epochs": 5},
        val_cfg={},
        val_evaluator=[Accuracy()],
        optim_wrapper={"optimizer": {"type": "SGD", "lr": PEAK}},
        param_scheduler=[
            {"type": "LinearLR", "start_factor": 1e-12, "end": WARMUP + 1, "by_epoch": False},
            {"type": "CosineAnnealingLR", "begin": WARMUP, "T_max": STEPS - WARMUP, "by_epoch": False},
        ],
        default_hooks={"logger": {"type": "LoggerHook", "interval": 5}, "checkpoint": None},
    ).train()
    return "*/vis_data/*.json"


def llama_factory():
    import torch
    import transformers
    from llamafactory.train.callbacks import LogCallback

    class Model(torch.nn.Linear):
        def forward(self, inputs, labels):
            return {"loss": (super().forward(inputs) - labels).square().mean()}

    rows = [{"inputs": torch.ones(1), "labels": torch.ones(1)}] * 20
    arguments = transformers.TrainingArguments(
        ".",
        per_device_train_batch_size=1,
        max_steps=STEPS,
        learning_rate=PEAK,
        warmup_steps=WARMUP,
        lr_scheduler_type="cosine",
        logging_steps=5,
        eval_strategy="steps",
        eval_steps=20,
        save_steps=40,
        report_to="none",
    )
    arguments.overwrite_output_dir = False
    callbacks = [LogCallback()]
    transformers.Trainer(
        Model(1, 1), arguments, train_dataset=rows, eval_dataset=rows, callbacks=callbacks
    ).train()
    return "**/trainer_*.json*"


def wandb():
    import wandb

    quiet = wandb.Settings(
        x_disable_meta=True, x_disable_stats=True, x_save_requirements=False, disable_git=True
    )
    with wandb.init(id="abc123", name="calm-sun-1", dir=".", settings=quiet) as run:
        for step in range(STEPS):
            # The long text takes records across the file's blocks.
            run.log({"train/global_step": step, "train": row(step), "note": "x" * (40_000 * (step == 30))})
            run.log({"gpu": {"heat": 60}})
    return "wandb/offline-run-*/*.wandb"


def log_to_mlflow(uri):
    import mlflow

    client = mlflow.MlflowClient(uri)
    experiment = client.create_experiment("cosine", "artifacts")
    for name, steps in ("whole", STEPS), ("short", 5), ("deleted", 1):
        run = client.create_run(experiment, run_name=name).info.run_id
        for step in range(steps):
            for key, value in row(step).items():
                value = math.nan if (name, step, key) == ("short", 4, "loss") else value
                client.log_metric(run, key.replace("val_", "val/"), value, step=step)
        client.set_terminated(run)
    client.delete_run(run)


def mlflow_files():
    log_to_mlflow("mlruns")
    for file in Path("mlruns").rglob("meta.yaml"):
        file.write_text(file.read_text().replace(str(Path.cwd()), ""))
    return "mlruns/[1-9]*/**/*"


def mlflow_database():
    log_to_mlflow("sqlite:///mlflow.db")
    database = sqlite3.connect("mlflow.db", isolation_level=None)
    for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        if not database.execute(f"SELECT 1 FROM {table}").fetchall():
            database.execute(f"DROP TABLE {table}")
    database.executescript(
        "UPDATE experiments SET artifact_location = ''; UPDATE runs SET artifact_uri = ''; VACUUM"
    )
    return "mlflow.db"


if __name__ == "__main__":
    for writer in sys.argv[1:]:
        os.chdir(tempfile.mkdtemp())
        pattern = globals()[writer]()
        shutil.rmtree(HERE / writer, ignore_errors=True)
        for written in filter(Path.is_file, Path().glob(pattern)):
            kept = HERE / writer / str(written).replace(os.uname().nodename, "host")
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(written, kept)
