#include "core/import/loss_curve.h"
#include "tests/core/import/importing.h"

#include <cmath>

using namespace lrlab;
using namespace lrlab::test;

/// An import is right, or is refused for the true reason.
class MisreadingTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    QString refusalOfFile(const QString& name, const std::string& text) const {
        return refusalOf([&] {
            importFile(scratch_.write(name, QByteArray::fromStdString(text)).toStdString(), {.steps = 100});
        });
    }
    static std::string rows(const std::string& header, int count,
                            const std::function<std::string(int)>& row) {
        std::string text = header + '\n';
        for (int i = 0; i < count; ++i) {
            text += row(i) + '\n';
        }
        return text;
    }

private slots:
    void anotherTrainersConfigIsRefusedWithItsKeys() {
        const Sayings cases{
            {R"({"optimizer": {"type": "Adam", "params": {"lr": 0.002}}, "train_iters": 9, "lr_decay_style": "cosine"})",
             "GPT-NeoX"},
            {R"({"zero_optimization": {}, "optimizer": {"type": "Adam", "params": {"lr": 1}}, "min_lr": 0.1})",
             "min_lr is no setting of DeepSpeed"},
            {"optimizer:\n  type: Adam\n  lr: 0.1\nmodel: m\n", "optimizer.lr"},
            {"steps: 9\nlearning_rate: 0.001\nwarmup_steps_fraction: 0.1\n",
             "MaxText, which lrlab does not read, and it has learning_rate and warmup_steps_fraction"},
            {"model: m\niters: 9\nlearning_rate: 2e-5\n", "mlx-lm"},
            {"optimizer:\n  learning_rate: 0.001\nscheduler:\n  t_warmup: 20\n", "scheduler.t_warmup"},
            {"learning_rate: 0.1\n", "it could be transformers or axolotl"},
            {"lr_scheduler_type: cosine\nlearning_rate: 1\nnum_warmup_steps: 4\nmax_train_steps: 9\n",
             "num_warmup_steps and max_train_steps are no settings of Transformers"},
            {"lr_scheduler_type: cosine\nlearning_rate: 1\nwarmup_step: 4\n", "warmup_step is no setting"}};
        for (const auto& [text, message] : cases) {
            VERIFY_CONTAINS(importRefusal(text, {.steps = 9}), message);
        }
        QCOMPARE(importRefusal("lr_scheduler_type: cosine\nlearning_rate: 1\nvit_lr: null\nnoise_scheduler: "
                               "ddpm\nema_decay: 0.9\n",
                               {.steps = 9}),
                 "(accepted)");
        scratch_.write("zero.json", R"({"scheduler": {"type": "WarmupLR"}})");
        VERIFY_CONTAINS(
            refusalOfFile("a/args.yaml", "learning_rate: 1\nmax_steps: 9\ndeepspeed: zero.json\n"),
            "takes the place of these arguments' own");
    }

    void aTrainersVersionIsNotGuessed() {
        const auto file =
            scratch_.write("yolo.yaml", "task: detect\nmode: train\nnbs: 64\nepochs: 20\noptimizer: SGD\n")
                .toStdString();
        VERIFY_CONTAINS(refusalOf([&] { importFile(file, {.stepsPerEpoch = 10}); }),
                        "since Ultralytics 8.4.103");
        QCOMPARE(refusalOf([&] { importFile(file, {.stepsPerEpoch = 100}); }), "(accepted)");
        VERIFY_CONTAINS(refusalOfFile("ramp.sh", "python pretrain_gpt.py --lr 1e-4 --train-samples 6400 "
                                                 "--global-batch-size 64 --rampup-batch-size 16 16 960\n"),
                        "later versions ignore the flag");
    }

    void aConfigOnOneLineIsNoLog() {
        const std::string config =
            R"({"optimizer": {"type": "Adam", "params": {"lr": 0.1}}, "zero_optimization": {}})";
        QCOMPARE(refusalOfFile("commented.json", "// ours\n" + config), "(accepted)");
        QCOMPARE(refusalOfFile("fenced.json", "```json\n" + config + "\n```"), "(accepted)");
    }

    void aRefusalSaysWhatTheFileIs() {
        const Sayings cases{
            {R"({"optimizer": "Prodigy", "learning_rate": 1, "lr_warmup": 10, "train_batch_size": 2})",
             "kohya_ss window"},
            {"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1234\n", "Git LFS pointer"},
            {"[optimizer]\nlr = 8e-4\n", "it could be torchtitan"},
            {"learning_rate = 1e-4\nlr_warmup_steps = 5\nsteps = 9\n", "it could be transformers or kohya"},
            {"[optimizer]\nlr = 1 # é\nété = 1\n", "is not ASCII"},
            {"[optimizer]\nlr = 1\nname = “AdamW”\n", "straight quotes"},
            {"[optimizer]\nlr = 1\n[été]\n", "is not ASCII"},
            {"#!/bin/bash\npython train.py\n", "shell script"},
            {"#!/bin/bash\rpython train.py --lr 1\r", "carriage return alone"},
            {"torchrun train.py \\\n  --lr 1e-4\n", "others make other curves of lr"},
            {"lr: !!python/object/apply:numpy.float64\n- 0.1\n", "YAML with Python tags"},
            {R"({"train_batch_size": "auto", "zero_optimization": {"stage": 2}})",
             "DeepSpeed config has no scheduler"},
            {"<!DOCTYPE html>\n<html>", "web page"}};
        for (const auto& [text, message] : cases) {
            VERIFY_CONTAINS(importRefusal(text), message);
        }
        QCOMPARE(importedRates("# arguments\n{\n  \"learning_rate\": 1,\n  \"max_steps\": 2,\n}\n"),
                 (Numbers{1, 0.5}));
    }

    void updatesThatFp16SkippedAreAllowedFor() {
        for (const char* curve :
             {R"({"kind": "linear", "peak": 1e-3, "warmup": 800})", R"({"kind": "linear", "peak": 5e-5})",
              R"({"kind": "cosine", "peak": 2.345678e-4, "warmup": 57})",
              R"({"kind": "cosine", "peak": 2e-4, "warmup": 500, "end": 2e-5})",
              R"({"kind": "points", "points": [{"at": 0, "value": 0}, {"at": 1000, "value": 3e-6}]})"}) {
            const PlanPtr real = planOf(cat(R"("steps": 6000, "lr": )", curve));
            Strings entries;
            for (Step step = 200; step <= 6000; step += 200) {
                entries.push_back(cat(R"({"step": )", step, R"(, "learning_rate": )",
                                      real->rate(0).curve.at(step - 4 - step / 2100), "}"));
            }
            const std::string state =
                cat(R"({"max_steps": 6000, "log_history": [)", join(entries, ","), "]}");
            QCOMPARE(difference(importedRates(state), valuesOf(*real), 1e-8), "");
            VERIFY_CONTAINS(importNotices(state), "fp16's scaler");
        }
    }

    void oneLoggedValueIsNoCurve() {
        for (const char* text :
             {R"({"max_steps": 500, "log_history": [{"step": 500, "learning_rate": 6e-8}]})",
              "step,lr,loss\n9,0.1,2\n19,,1\n"}) {
            VERIFY_CONTAINS(importRefusal(text), "only one rate is logged");
        }
    }

    void aRateLoggedOnceAnEpochIsAStaircase() {
        const Numbers stairs{0.5, 0.5, 0.5, 0.25, 0.25, 0.25, 0.1, 0.1, 0.1};
        for (const char* text :
             {"epoch,lr-AdamW,step,loss\n,0.5,0,\n0,,2,1\n,0.25,3,\n1,,5,1\n,0.1,6,\n2,,8,1\n",
              "epoch,step,lr\n0,2,0.5\n1,5,0.25\n2,8,0.1\n",
              "epoch,global_step,lr\n1,3,0.5\n2,6,0.25\n3,9,0.1\n"}) {
            QCOMPARE(importedRates(text), stairs);
        }
        QCOMPARE(importedRates("epoch,step,lr\n0,0,0.5\n0,2,0.25\n1,4,0\n")[1], 0.375);
    }

    void aLossOrASearchIsNoSchedule() {
        const auto download = [](const std::function<double(int)>& value) {
            return rows("Wall time,Step,Value", 40,
                        [&](int i) { return cat(1700000000 + i, ",", 10 * i, ",", value(i)); });
        };
        const std::string falling = download([](int i) { return 0.4 / (i + 1); });
        VERIFY_CONTAINS(refusalOfFile("run-lr0.1-tag-train_loss.csv", falling), "named for \"train loss\"");
        QCOMPARE(refusalOfFile("run-loss-tag-learning_rate.csv", falling), "(accepted)");
        const std::string noisy = download([](int i) { return 0.2 + 0.1 * std::sin(i * i); });
        VERIFY_CONTAINS(importRefusal(noisy), "look like a loss");
        VERIFY_CONTAINS(importRefusal(download([](int i) { return 2 + 1.0 / (i + 1); })), "look like a loss");
        QCOMPARE(importRefusal(noisy, {.column = "Value"}), "(accepted)");
        for (const std::string& table :
             {rows("number,value,params_lr", 30, [](int i) { return cat(i, ",0.5,", 0.01 * (i + 1)); }),
              rows("iteration,learning_rate,loss", 30,
                   [](int i) { return cat(i, ",", 1.1 + std::sin(i * i), ",2"); }),
              rows("lr,batch_size,accuracy", 4, [](int i) { return cat(0.25 * i, ",64,0.9"); })}) {
            VERIFY_CONTAINS(importRefusal(table), "results of a search");
        }
        for (const std::string& log :
             {rows("step,loss,lr", 60,
                   [](int i) { return cat(100 * i, ",2,", 0.01 * (1 + std::abs(i % 5 - 2))); }),
              rows("step,loss,lr/param_group_0", 60, [](int i) { return cat(i, ",2,", 0.01 * (60 - i)); }),
              rows("loss,val_loss,lr", 15, [](int i) { return cat("2,3,", i < 9 ? 0.1 : 0.01); })}) {
            QVERIFY(!importRefusal(log).contains("search"));
        }
    }

    void aTrainingLogIsNoRangeTest() {
        const auto refusalFor = [](const char* first, const std::function<double(int)>& rate) {
            return refusalOf([&] {
                parseLossCurve(rows(cat(first, ",lr,loss"), 60,
                                    [&](int i) { return cat(i, ",", rate(i), ",", 3.0 / (i + 1)); }));
            });
        };
        const auto halving = [](int i) { return std::pow(0.8, i); };
        VERIFY_CONTAINS(refusalFor("step", halving), "training log");
        VERIFY_CONTAINS(refusalFor("n", [](int i) { return 1.001 + std::cos(i / 19.0); }), "training log");
        VERIFY_CONTAINS(refusalFor("step", [](int i) { return std::min(i + 1, 20) * 1e-4; }),
                        "rises and then holds");
        QCOMPARE(refusalFor("n", halving), "(accepted)");
    }

    void aLongCyclicLogKeepsItsShape() {
        const auto rate = [](int i) { return 1e-4 + 1e-4 * std::abs(i % 20 - 10) * (1 - i / 40'000.0); };
        const PlanPtr plan =
            importedPlan(rows("step,lr", 20'000, [&](int i) { return cat(10 * i, ",", rate(i)); }));
        for (int i = 0; i < 20'000; ++i) {
            QVERIFY(std::abs(plan->rate(0).curve.at(Step{10} * i) - rate(i)) < 2e-8);
        }
    }
};

LRLAB_SUITE(MisreadingTest)
#include "misreading_test.moc"
