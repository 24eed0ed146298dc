"""What is trained on a GPU, and on its stand-in."""

from pathlib import Path

from engine_client import ROOT, group

SPIRALS = {"source": "spirals"}
IMAGES = {"source": "fashion-mnist"}
#: A batch has 8,192 bytes, where a large card would sum an embedding's gradient with atomics.
TEXT = {"source": "text", "path": str(ROOT / "LICENSE"), "context": 128, "validation": 0}
OWN_MODELS = Path(__file__).with_name("own_models.py")


def task_of(data, kind, **fields):
    return {"data": data, "model": {"kind": kind, **fields}}


def own_task(function):
    return {"model": {"kind": "python", "script": OWN_MODELS.name, "function": function}}


def setup_of(engine, task, optimizer="adamw", steps=8, **keys):
    """With the matrices in a group of their own, since Muon takes nothing else."""
    shapes = {one["name"]: one["shape"] for one in engine.describe(task)["parameters"]}
    matrices = [name for name, shape in shapes.items() if len(shape) == 2]
    rest = [name for name in shapes if name not in matrices]
    groups = [group(matrices, optimizer), group(rest, "adamw" if optimizer == "muon" else optimizer, "rest")]
    return {"task": task, "steps": steps, "groups": groups, **keys}
