"""Layer decay on real architectures: timm's own scales, and the blocks of Transformers and torchvision."""

import json
import sys
import unittest

import timm
import torchvision
import transformers
from engine_client import PACKAGE
from timm.optim import param_groups_layer_decay
from torch_case import TorchCase, torch

sys.path.insert(0, str(PACKAGE))
import lrlab

PEAK, FACTOR = 0.5, 0.8


class LayerDecayTest(TorchCase):
    def project_of(self, model):
        parameters = [{"name": name, "shape": list(one.shape)} for name, one in model.named_parameters()]
        return {
            "model": {"kind": "python", "script": "absent.py"},
            "steps": 10,
            "optimizer": {"kind": "adamw"},
            "lr": PEAK,
            "layer_decay": FACTOR,
            "spare_norms": True,
            "described": {"training_rows": 10, "validation_rows": 0, "batches": 10, "parameters": parameters},
        }

    def scales_in(self, model, optimizer):
        rates = {one: group["lr"] for group in optimizer.param_groups for one in group["params"]}
        return {name: round(rates[one] / PEAK, 12) for name, one in model.named_parameters()}

    def exported_scales(self, model):
        return self.scales_in(model, self.export(self.project_of(model))["make_optimizer"](model))

    def test_timms_models_get_timms_scales(self):
        for name in (
            *(
                "vit_tiny_patch16_224",
                "deit_tiny_patch16_224",
                "beit_base_patch16_224",
                "resnet18",
                "resnet50",
            ),
            *(
                "convnext_tiny",
                "swin_tiny_patch4_window7_224",
                "efficientnet_b0",
                "mixer_s32_224",
                "regnety_002",
            ),
        ):
            with self.subTest(name), torch.device("meta"):
                model = timm.create_model(name)
                groups = param_groups_layer_decay(model, layer_decay=FACTOR)
                theirs = {one: round(group["lr_scale"], 12) for group in groups for one in group["params"]}
                wanted = {name: theirs[one] for name, one in model.named_parameters()}
                self.assertEqual(self.exported_scales(model), wanted)

    def test_other_libraries_models_have_a_level_for_each_block(self):
        with torch.device("meta"):
            models = {
                "bert": (
                    transformers.BertForSequenceClassification(transformers.BertConfig(num_hidden_layers=6)),
                    8,
                ),
                "gpt2, whose head is its embedding": (
                    transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=3)),
                    4,
                ),
                "llama": (transformers.LlamaForCausalLM(transformers.LlamaConfig(num_hidden_layers=4)), 6),
                "t5": (transformers.T5Model(transformers.T5Config(num_layers=2)), 5),
                "resnet": (transformers.ResNetForImageClassification(transformers.ResNetConfig()), 18),
                "torchvision's resnet": (torchvision.models.resnet34(), 18),
                "torchvision's vit": (torchvision.models.vit_b_32(), 14),
                "torchvision's mobilenet": (torchvision.models.mobilenet_v3_small(), 14),
            }
        for name, (model, levels) in models.items():
            with self.subTest(name):
                scales = list(self.exported_scales(model).values())
                self.assertEqual(scales, sorted(scales))
                self.assertEqual(
                    sorted(set(scales), reverse=True), [round(FACTOR**depth, 12) for depth in range(levels)]
                )

    def test_the_package_reads_the_same_rule_from_a_config(self):
        model = timm.create_model("resnet10t")
        config = self.folder / "schedule.json"
        self.cli("export", self.project_of(model), "--to", "json", "-o", config)
        self.assertEqual(json.loads(config.read_text())["layer_decay"], FACTOR)
        optimizer, _ = lrlab.load(config, model)
        self.assertEqual(self.scales_in(model, optimizer), self.exported_scales(model))


if __name__ == "__main__":
    unittest.main()
