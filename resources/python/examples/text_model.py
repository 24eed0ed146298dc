"""Trains a small GPT-2 on the bytes of Python's own help text. Needs: pip install transformers"""

from pydoc_data.topics import topics
from typing import Any

import torch
from torch.utils.data import DataLoader
from transformers import GPT2Config, GPT2LMHeadModel

import lrlab

CONTEXT = 64
TRAINING_ROWS, VALIDATION_ROWS = 3200, 256


def loader(rows: torch.Tensor, shuffle: bool) -> DataLoader[Any]:
    # The model shifts the labels itself.
    examples: Any = [{"input_ids": row, "labels": row} for row in rows]
    return DataLoader(examples, batch_size=16, shuffle=shuffle)


def task() -> lrlab.Task:
    text = " ".join(" ".join(topics.values()).split()).encode()
    count = TRAINING_ROWS + VALIDATION_ROWS
    rows = torch.tensor(list(text[: count * CONTEXT])).view(count, CONTEXT)[torch.randperm(count)]
    sizes = {"vocab_size": 256, "n_positions": CONTEXT, "n_embd": 64, "n_layer": 2, "n_head": 4}
    config = GPT2Config(**sizes, attn_pdrop=0.0, bos_token_id=0, eos_token_id=0, use_cache=False)
    # With dict batches and no loss, the engine takes model(**batch).loss.
    return lrlab.Task(
        GPT2LMHeadModel(config),
        train=loader(rows[:TRAINING_ROWS], shuffle=True),
        validation=loader(rows[TRAINING_ROWS:], shuffle=False),
    )
