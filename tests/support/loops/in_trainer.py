"""The variant `plain` uses Trainer itself, and `zero` a DeepSpeed config with its own optimizer."""

from pathlib import Path

import torch
import transformers

from loops import Valley

ZERO = {
    "train_micro_batch_size_per_gpu": "auto",
    "gradient_accumulation_steps": "auto",
    "zero_optimization": {"stage": 2, "reduce_bucket_size": 100, "allgather_bucket_size": 100},
    "optimizer": {"type": "AdamW", "params": {"lr": "auto"}},
    "scheduler": {"type": "WarmupLR", "params": {"warmup_max_lr": "auto"}},
}


class Model(Valley):
    def forward(self, row):
        return {"loss": super().forward()}


def train(job):
    class Stop(transformers.TrainerCallback):
        def on_step_end(self, arguments, state, control, **_):
            control.should_save = control.should_training_stop = state.global_step == job.until

    schedule, more = job.module(), {"max_steps": job.total} if job.total else {}
    if job.variant == "zero":
        import loops.in_deepspeed  # noqa: F401

        more["deepspeed"] = ZERO
    model = Model(job, torch.float32 if job.variant == "zero" else torch.float64)
    arguments = transformers.TrainingArguments(
        Path(job.folder, "output"),
        **schedule.ARGUMENTS | more,
        per_device_train_batch_size=1,
        use_cpu=job.variant != "zero",
        disable_tqdm=True,
        report_to=[],
        remove_unused_columns=False,
    )
    trainer = (transformers.Trainer if job.variant == "plain" else schedule.ScheduledTrainer)(
        torch.compile(model, backend="eager") if job.wrapped else model,
        arguments,
        train_dataset=[{"row": torch.zeros(1)}] * (4 * job.accumulate),
        callbacks=[Stop()],
    )
    trainer.remove_callback(transformers.PrinterCallback)
    if job.overflows_at is not None:
        trainer.accelerator.scaler = job.scaler()
    trainer.train(resume_from_checkpoint=job.resumes)
    return model.place()
