import logging
import os
from pathlib import Path

import lightning
from lightning.pytorch.plugins import MixedPrecision

from loops import Valley, rows, wrapped

logging.getLogger("lightning.pytorch").setLevel(logging.ERROR)


def train(job):
    schedule, valley = job.module(), Valley(job)

    class Model(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.network = wrapped(valley, job)

        def training_step(self, batch):
            return self.network(batch)

        def configure_optimizers(self):
            return schedule.configure_optimizers(self.network, job.total)

    more = dict.fromkeys(
        ["logger", "enable_checkpointing", "enable_progress_bar", "enable_model_summary"], False
    )
    more |= {"devices": 2, "strategy": "ddp"} if "RANK" in os.environ else {}
    more |= {} if job.overflows_at is None else {"plugins": [MixedPrecision("16-mixed", "cpu", job.scaler())]}
    trainer = lightning.Trainer(
        **schedule.TRAINER_ARGUMENTS | {"max_steps": job.until}, **more, accelerator="cpu"
    )
    path = Path(job.folder, "last.ckpt")
    # One long epoch, since it updates from a single batch when it resumes at the end of one.
    trainer.fit(Model(), rows(400), ckpt_path=path if job.resumes else None)
    trainer.save_checkpoint(path)
    return valley.place()
