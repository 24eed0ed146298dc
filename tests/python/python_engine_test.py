"""What only the Python engine has: the user's code, with all that it may do."""

import functools
import json
import math
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from engine_client import PACKAGE, PATIENCE, ROOT, Engine, curves, group, header_of
from torch_case import TorchCase

SCRIPT = Path(__file__).parent / "scripts/tasks.py"
NAMES = ["0.weight", "0.bias", "3.weight", "3.bias"]


@functools.cache
def engine_with(cache_megabytes="64"):
    engine = Engine.python(SCRIPT, LRLAB_CACHE_MB=cache_megabytes)
    unittest.addModuleCleanup(engine.close)
    engine.train(setup_of("task"))
    return engine


def task_of(function, seed=0, **model):
    return {"model": {"kind": "python", "script": "other.py", "function": function, **model}, "seed": seed}


def setup_of(function, steps=24, seed=0, **keys):
    return {"task": task_of(function, seed), "steps": steps, "groups": [group(NAMES, "adam")], **keys}


def eventually(holds):
    deadline = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class TasksTest(TorchCase):
    def setUp(self):
        super().setUp()
        self.engine = engine_with()

    def test_every_form_of_a_task_trains_alike(self):
        plain = self.engine.train(setup_of("task", 60, validate_every=0))
        self.assertGreater(plain.of("validation")[0]["accuracy"], 0.85)
        for function in "dict_batches", "dict_batches_with_a_loss", "nested_batches":
            record = self.engine.train(setup_of(function, 60, validate_every=0))
            self.assertEqual(record.loss, plain.loss)
            for key in "loss", "accuracy":
                self.assertEqual(record.of("validation")[0][key], plain.of("validation")[0][key])

    def test_there_is_no_accuracy_without_classes_and_no_validation_without_a_loader(self):
        (scores,) = self.engine.train(setup_of("regression", validate_every=0)).of("validation")
        self.assertEqual(scores["accuracy"], "nan")
        self.assertFalse(self.engine.train(setup_of("unsized", validate_every=0)).of("validation"))

    def test_the_numbers_that_a_step_names_are_series(self):
        record = self.engine.train(setup_of("named_measures", 12, validate_every=0))
        steps = [event["extras"] for event in record.of("metrics")]
        self.assertEqual(set().union(*steps), {"twice", "rare"})
        self.assertEqual(
            [one for extras in steps for one in extras["twice"]], [2 * loss for loss in record.loss]
        )
        (scores,) = record.of("validation")
        self.assertEqual(scores["extras"], {"val_twice": 2 * scores["loss"], "val_rare": 7})

    def test_a_series_of_the_script_is_not_mixed_with_the_averages(self):
        setup = setup_of("own_average", 12, validate_every=0)
        self.assertIn("val_loss_ema", self.engine.train(setup).of("validation")[0]["extras"])
        record = self.engine.attempt(setup | {"task": setup["task"] | {"ema": 0.9}})
        self.assertIn("loss_ema is one of the script's too", record.end["message"])

    def test_describing_measures_a_pass_and_leaves_no_trace(self):
        setup = setup_of("own_generator", send_weights=True)
        before = self.engine.train(setup)
        described = self.engine.describe(setup["task"])
        self.assertEqual(
            [described[key] for key in ("training_rows", "validation_rows", "batches")], [80, 80, 10]
        )
        self.assertGreater(described["seconds_per_batch"], 0)
        self.assertEqual(self.engine.train(setup).files, before.files)
        unsized = self.engine.describe(task_of("unsized"))
        self.assertEqual((unsized.get("batches"), unsized["validation_rows"]), (None, 0))

    def test_the_loader_counts_towards_a_step(self):
        self.assertGreater(self.engine.describe(task_of("slow_loader"))["seconds_per_batch"], 0.08)

    def test_fixed_parameters_are_shown_and_left_alone_and_tied_ones_appear_once(self):
        described = self.engine.describe(task_of("adapted"))
        self.assertEqual([one["name"] for one in described["parameters"]], NAMES)
        self.assertEqual(
            described["fixed"], [{"name": "4.weight", "shape": [2, 2]}, {"name": "4.bias", "shape": [2]}]
        )
        record = self.engine.train(setup_of("adapted", seed=1, send_weights=True, send_checkpoint=True))
        for file in record.files.values():
            self.assertEqual([key for key in header_of(file) if re.search(r"\b[45]\.", key)], [])
        self.assertIn("1.running_mean", header_of(record.files["weights"]))

    def test_the_function_is_called_once_for_each_seed_that_changes_the_weights(self):
        for function, calls in ("counted", 3), ("pretrained", 2):
            for seed in 0, 1, 2, 1, 0, 2:
                self.engine.train(setup_of(function, 1, seed))
            self.assertEqual(self.engine.log().count(f"{function}() is called"), calls)
        self.assertEqual(self.engine.log().count("the script runs in scripts with []"), 1)

    def test_a_run_starts_from_a_file_of_weights_if_it_fits(self):
        trained = self.engine.train(setup_of("task", 60, send_weights=True))
        (path := self.folder / "w.safetensors").write_bytes(trained.files["weights"])
        setup = setup_of("task") | {"task": task_of("task", weights=str(path))}
        self.assertLess(self.engine.train(setup).loss[0], trained.loss[0] / 2)
        path.write_bytes(trained.files["weights"].replace(b"3.bias", b"9.bias"))
        self.assertRegex(self.engine.attempt(setup).end["message"], 'w.safetensors: the file has "9.bias"')

    def test_mixed_precision_follows_full_precision(self):
        full = self.engine.train(setup_of("task")).loss
        for got, wanted in zip(self.engine.train(setup_of("bfloat16")).loss, full, strict=True):
            self.assertAlmostEqual(got, wanted, delta=0.03)

    def test_a_scaler_skips_updates_that_overflow_and_is_resumed(self):
        setup = setup_of("float16", 60, statistics_every=1)
        whole = self.engine.train(setup)
        updates = [sample for event in whole.of("statistics") for sample in event["samples"]]
        self.assertGreater(updates[0]["step"], 0)
        self.assertTrue(all(0 < sample["grad_norm"] < 10 for sample in updates))
        self.assertLess(sum(whole.loss[-10:]), sum(whole.loss[:10]) / 2)
        file = self.engine.stop_at(21, setup).files["checkpoint"]
        self.assertEqual(self.engine.train(setup | {"resumes_at": 21}, None, file).loss, whole.loss[21:])

    def test_wrong_returns_are_explained(self):
        for function, words in {
            "absent": "tasks.py has no function absent()",
            "only_a_model": "(model, training loader, loss) or an lrlab.Task, got a Sequential",
            "loader_first": "torch.nn.Module as the model",
            "a_data_set": "a DataLoader or other batches as the training loader, got a TensorDataset",
            "a_loss_class": "a function or a module as the loss",
            "no_loss": "must return a loss",
            "no_batches": "gives no batches",
            "no_targets": "no targets",
            "a_loss_for_each_row": "one number, got the shape [8]",
            "a_float_loss": "got float",
            "a_detached_loss": "no gradient",
            "all_fixed": "no parameter with requires_grad on",
            "one_shot_validation": "more than once",
        }.items():
            for end in self.engine.describe(task_of(function)), self.engine.attempt(setup_of(function)).end:
                self.assertIn(words, end["message"])
                self.assertTrue(end["bad_input"])

    def test_what_it_cannot_do_is_refused_by_name(self):
        self.assertNotIn("probes", self.engine.hello["capabilities"])
        for change, word in [
            (
                {"groups": [group(NAMES, [{"kind": "sgd"}, {"kind": "trust_ncg", "at": 9}])]},
                "has no trust_ncg",
            ),
            ({"groups": [group(NAMES, "trust_ncg")]}, "has no trust_ncg"),
            ({"probes": {"every": 1}}, "probed"),
            ({"task": {"model": {"kind": "surface"}}}, "surface"),
        ]:
            record = self.engine.attempt(setup_of("task") | change)
            self.assertEqual((record.loss, record.end["bad_input"]), ([], True))
            self.assertIn(word, record.end["message"])


class RandomnessTest(unittest.TestCase):
    def fork(self, engine, function, step=13):
        setup = setup_of(function, seed=3, validate_every=7, send_checkpoint=True)
        whole = engine.train(setup)
        file = engine.stop_at(step, setup).files["checkpoint"]
        return whole, engine.train(setup | {"resumes_at": step}, None, file)

    def test_a_fork_is_exact_whether_batches_are_cached_or_replayed(self):
        for function in "random_everywhere", "own_generator", "workers", "unsized":
            losses = []
            for engine in engine_with(), engine_with("0.01"):
                with self.subTest(function):
                    whole, fork = self.fork(engine, function)
                    self.assertEqual((fork.loss, fork.files), (whole.loss[13:], whole.files))
                    self.assertFalse(fork.of("inexact"))
                    losses.append(whole.loss)
            self.assertEqual(*losses)

    def test_runs_that_take_turns_do_not_share_a_loader_or_a_generator(self):
        engine = engine_with("0.01")
        setups = [setup_of("workers", seed=seed) for seed in (4, 5, 4)]
        runs = engine.start(*setups)
        for step in range(0, 24, 4):
            for run in runs:
                engine.table(run, curves(24), step, step + 4)
                engine.wait(run, lambda record, step=step: record.steps == step + 4)
        together = [engine.wait(run).loss for run in runs]
        self.assertEqual(together, [engine_with().train(setup).loss for setup in setups])

    def test_a_loader_that_cannot_be_replayed_is_exact_only_within_the_cache(self):
        for function, words in ("unrepeatable", "other batches"), ("one_shot", "generator"):
            whole, fork = self.fork(engine_with(), function)
            self.assertEqual((fork.loss, fork.of("inexact")), (whole.loss[13:], []))
            whole, fork = self.fork(engine_with("0.01"), function)
            self.assertNotEqual(fork.loss, whole.loss[13:])
            (inexact,) = fork.of("inexact")
            self.assertIn(words, inexact["reason"])

    def test_another_process_can_tell_whether_it_replays_the_batches(self):
        for function, exact in ("random_everywhere", True), ("unrepeatable", False):
            setup = setup_of(function, seed=8)
            file = engine_with().stop_at(5, setup).files["checkpoint"]
            fork = engine_with("0.01").train(setup | {"resumes_at": 5}, None, file)
            self.assertEqual(fork.loss == engine_with().train(setup).loss[5:], exact)
            self.assertEqual(len(fork.of("inexact")), 0 if exact else 1)

    def test_a_short_generator_is_repeated_if_it_fits_the_cache(self):
        cycled, listed = (engine_with().train(setup_of(one)).loss for one in ("short_generator", "task"))
        self.assertEqual(cycled, listed)
        end = engine_with("0.01").attempt(setup_of("short_generator")).end
        self.assertIn("ran out after 10 batches", end["message"])

    def test_no_checkpoint_is_kept_past_the_budget(self):
        setup = setup_of("task", 400, keep_checkpoints=True)
        many, few = (len(engine.train(setup).of("kept")) for engine in (engine_with(), engine_with("0.01")))
        self.assertTrue(0 < few <= 10_486 // (58 * 3 * 4) < many, (few, many))


class UsersCodeTest(TorchCase):
    def test_all_that_it_prints_goes_to_the_log_at_once(self):
        engine = engine_with()
        self.assertEqual(engine.train(setup_of("noisy", 3)).loss, engine.train(setup_of("task", 3)).loss)
        for words in "from print", "from the descriptor", "from C", "from a child":
            self.assertEqual(engine.log().count(words + "\n"), 3)

    def test_an_exception_ends_only_its_run_and_says_where_it_was(self):
        for function, message, line in [
            ("raises", r"ValueError: bad shape \(helper.py, line 5\)", "helper.complain()"),
            ("raises_in_a_worker", r"ValueError: bad shape \(helper.py, line 5\)", "helper.complain()"),
            ("exits", r"SystemExit: 3 \(tasks.py, line \d+\)", "sys.exit(3)"),
            ("asks", r"EOFError: .* \(tasks.py, line \d+\)", "input("),
        ]:
            end = engine_with().attempt(setup_of(function)).end
            self.assertRegex(end["message"], f"^{message}$")
            self.assertIn(line, end["traceback"])
            self.assertFalse(end["bad_input"])
        self.assertTrue(math.isfinite(engine_with().train(setup_of("task")).loss[-1]))

    def test_a_stop_is_answered_during_validation(self):
        engine = engine_with()
        run = engine.start(setup_of("endless_validation", validate_every=2))
        engine.table(run, curves(24))
        eventually(lambda: "validating" in engine.log())
        engine.send("cancel", run=run)
        self.assertEqual((engine.wait(run).end["status"], engine.wait(run).steps), ("stopped", 2))

    def test_in_slow_code_it_answers_a_stop_and_exits_with_its_workers_when_its_input_closes(self):
        engine = Engine.python(SCRIPT)
        held = engine.start(setup_of("workers"))
        engine.table(held, curves(24), 0, 2)
        engine.wait(held, lambda record: record.steps == 2)
        worker = Path("/proc", re.search(r"worker (\d+)", engine.log())[1], "cmdline")
        slow = engine.start(setup_of("sleeps"))
        eventually(lambda: "asleep" in engine.log())
        engine.send("cancel", run=slow)
        self.assertEqual(engine.wait(slow).end["status"], "stopped")
        self.assertTrue(worker.read_bytes())
        self.assertEqual(engine.close(), 0)
        eventually(lambda: not worker.exists() or not worker.read_bytes())

    def test_the_script_is_not_run_before_it_is_needed_and_is_read_again_after_a_fault(self):
        engine = Engine.python(script := self.folder / "random.py")
        self.addCleanup(engine.close)
        self.assertIn("cannot read", engine.describe(task_of("task"))["message"])
        script.write_text("x = 1\ndef task(:\n")
        self.assertRegex(
            engine.describe(task_of("task"))["message"], r"^SyntaxError: .* \(random.py, line 2\)$"
        )
        script.write_bytes("\ufeffdef task():\r\n    return 'é'\r\n".encode())
        self.assertIn("got a str", engine.describe(task_of("task"))["message"])

    def test_without_torch_it_says_so_in_one_line(self):
        words = [sys.executable, "-B", "-S", "-m", "lrlab", SCRIPT]
        done = subprocess.run(words, capture_output=True, text=True, input="", env={"PYTHONPATH": PACKAGE})
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertRegex(done.stderr, r"\Alrlab needs PyTorch.*pip install torch\n\Z")

    def test_the_command_line_stops_and_resumes_it_without_numpy(self):
        described = engine_with().describe(task_of("task"))
        del described["type"], described["run"]
        model = {"kind": "python", "script": str(SCRIPT), "function": "random_everywhere"}
        project = {
            "model": model,
            "epochs": 2,
            "lr": 0.01,
            "optimizer": {"kind": "adamw"},
            "described": described,
        }
        hidden = tempfile.TemporaryDirectory()
        self.addCleanup(hidden.cleanup)
        Path(hidden.name, "numpy.py").write_text("raise ModuleNotFoundError('numpy')")
        path = os.pathsep.join([str(PACKAGE), hidden.name])
        command = shlex.join(["env", f"PYTHONPATH={path}", sys.executable, "-B", "-m", "lrlab", str(SCRIPT)])
        flags = "--allow-python", "--threads", 1, "--engine", command
        self.assertEqual(len(self.train(project, *flags, "--stop-at", 7)), 7)
        rows = self.train(project, *flags, "--resume", self.folder / "run")
        self.assertEqual((len(rows), bool(rows[-1]["val_accuracy"])), (20, True))
        self.assertNotRegex(self.messages, "afresh|change|other batches")
        self.assertEqual(self.weights()["1.num_batches_tracked"], 20)


class MemoryLimitTest(TorchCase):
    def test_it_is_the_least_of_the_own_groups(self):
        sys.path.insert(0, str(PACKAGE))
        from lrlab.engine.device import memory_limit

        for case in json.loads((ROOT / "tests/cases/memory-limits.json").read_text()):
            root = self.folder / case["name"]
            for name, text in case["files"].items():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_text(text)
            self.assertEqual(memory_limit(root), case["bytes"], case["name"])


if __name__ == "__main__":
    unittest.main()
