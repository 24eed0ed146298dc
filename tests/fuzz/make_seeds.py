"""Writes the seeds in tests/cases/fuzz/, each a data set or a log that reads, as the readers take it."""

import gzip
import io
import json
import sqlite3
import struct
from pathlib import Path

import numpy as np

CASES = Path(__file__).resolve().parents[1] / "cases"


def seed(source, name, *files, **fields):
    folder = CASES / "fuzz" / source
    folder.mkdir(parents=True, exist_ok=True)
    lines = "".join(f"@{field}={value}\n" for field, value in fields.items())
    (folder / f"seed-{name}").write_bytes(lines.encode() + b"<file>".join(files))


def case(name):
    return (CASES / "formats" / name).read_bytes()


def npy(array, dtype=None):
    file = io.BytesIO()
    np.save(file, np.asarray(array, dtype))
    return file.getvalue()


def idx(shape, values):
    return struct.pack(f">HBB{len(shape)}I", 0, 8, len(shape), *shape) + bytes(values)


def write_seeds():
    table = 'size,colour,kind\n1.5,red,a\n,"dark\nblue",b\n3,red,a\n4e2,blue,b\n5,NA,a\n'
    seed("csv", "commas", table.encode(), target="kind", validation=0.3)
    seed("csv", "semicolons", "Prix\r\n\r\nété;y\r\n1,5;2,25\r\n2,5;3\r\n4;7,5\r\n".encode("cp1252"))
    seed("csv", "tabs", table.replace(",", "\t").encode("utf-16"))

    story = "It was a dark and stormy night. Déjà vu, 猫 😀.\n" * 3
    seed("text", "utf-8", story.encode("utf-8-sig"), context=8, validation=0.3)
    seed("text", "utf-16", story.encode("utf-16"))

    images = np.arange(48).reshape(4, 2, 2, 3)
    labels = [0, 1, 2, 1]
    seed("npz", "bytes", npy(images, "u1"), npy(labels), layout="channels_last")
    seed("npz", "parts", npy(images, "<f4"), npy(labels, "u1"), npy(images[:1], ">i2"), npy([2], "f2"))
    seed("npz", "one-hot", npy(np.asfortranarray(images[..., 0], "f8")), npy(np.eye(3)[labels], "?"))
    seed("npz", "names", npy([1, 2, 3], "f2"), npy(["é", "b", "猫"]), npy([4], "u4"), npy([b"b"]))
    seed("npz", "numbers", npy(images, "i1"), npy(np.eye(4, 2), "f4"), predict="numbers", layout="flat")
    seed("npz", "named", npy(labels), npy(labels, "f8"), b"", b"", npy(images, "u2"), inputs="other")
    seed("npz", "stored", case("keras.npz"))
    seed("npz", "zip64", case("versions.npz"))
    seed("npz", "deflated", case("layouts.npz"), inputs="last")

    files = [idx([4, 2, 3], range(24)), idx([4], labels), idx([1, 2, 3], range(6)), idx([1], [5])]
    seed("idx", "plain", *files)
    seed("idx", "gzipped", *(gzip.compress(file, mtime=0) for file in files[:2]), validation=0.5)

    pixels = bytes(range(256)) * 12
    seed("cifar", "ten", "\n".join("abcdefghij").encode(), b"\3" + pixels, b"\11" + pixels)
    seed("cifar", "hundred", b"", b"", b"", b"", (b"\2\77" + pixels) * 2, coarse="false")

    plain = case("images/grey.png")
    for name in ["palette.png", "alpha.png", "deep.png", "interlaced.png", "progressive.jpg", "cmyk.jpg"]:
        seed("images", name.replace(".", "-"), case(f"images/{name}"), plain, validation=0.5)
    seed("images", "turned", case("images/turned-6.jpg"), plain, case("images/colour.jpg"), colour="grey")
    seed("images", "large", case("images/large.jpg"), plain, size=4)


def recorded(pattern, most=4000):
    return min((CASES / "logs").glob(pattern)).read_bytes()[:most]


def small_database():
    database = sqlite3.connect(":memory:")
    database.executescript("""
        PRAGMA page_size = 512;
        CREATE TABLE experiments (experiment_id, name);
        CREATE TABLE runs (run_uuid, name, experiment_id, status, start_time, end_time, lifecycle_stage);
        CREATE TABLE metrics (key, value, timestamp, run_uuid, step, is_nan);
        CREATE INDEX by_run ON metrics (run_uuid);
        INSERT INTO runs VALUES ('a', 'b', 1, 'RUNNING', 1, 2, 'active');
        INSERT INTO metrics VALUES ('loss', 2, 1, 'a', 0, 0), ('lr', 0.1, 2, 'a', 1, 0),
            ('loss', 0, 3, 'a', 1, 1);
    """)
    return database.serialize()


def write_log_seeds():
    seed("log-events", "pytorch", recorded("pytorch/events*"))
    seed("log-events", "tensorflow", recorded("tensorflow/events*"))
    seed("log-wandb", "start", recorded("wandb/*/*/*.wandb"))
    seed("log-lines", "mmengine", recorded("mmengine/*/*/scalars.json", 1500))
    seed("log-lines", "llama-factory", recorded("llama_factory/*.jsonl", 1500))
    seed("log-table", "lightning", recorded("lightning/*/*/*.csv", 1000))
    seed("log-table", "ultralytics", recorded("ultralytics/*/*.csv"))
    seed("log-table", "spreadsheet", "epoch;iter;lr;loss\r\n1;5;0,1;2\r\n2;3;0,05;nan\r\n".encode("utf-16"))
    seed("log-state", "trainer", recorded("llama_factory/checkpoint-40/*.json"))
    seed("log-metrics", "loss", b"1000 2.5 0\n2000 nan 1\n3000 1e-3 0\n4000 2\n")
    seed("log-database", "small", small_database())
    seed("log-copy", "kept", (CASES / "kept-log/log.json").read_bytes())


def write_config_seeds():
    for trainer in ("axolotl", "llama_factory", "timm", "torchtitan", "megatron", "kohya"):
        seed(
            "config",
            trainer,
            json.loads((CASES / f"configs/{trainer}.json").read_text())[-2]["text"].encode(),
        )
    seed("config", "anchors", (CASES / "import/arguments.yaml").read_bytes())
    seed("config", "yolo", b"yolo train optimizer=SGD epochs=20 warmup_epochs=12 lr0=0.02")
    seed(
        "config",
        "json",
        b'{ // a\n"optimizer": {"type": "Adam", "params": {"lr": 1, "betas": [0.9, 0.99]}},\n'
        b'"scheduler": {"type": "WarmupDecayLR", "params": {"total_num_steps": 90, "warmup_num_steps": 9}}}',
    )
    seed(
        "config",
        "script",
        b'#!/bin/sh\nLR=0.1; A=( --lr "${LR}" # a\n)\nif x; then B="$B --fp16"; fi\n'
        b'cat <<E\n$(a)\nE\nbash -c "a.py \\\n --train-iters 9 ${A[@]} $B" 2>&1\n',
    )


if __name__ == "__main__":
    write_seeds()
    write_log_seeds()
    write_config_seeds()
