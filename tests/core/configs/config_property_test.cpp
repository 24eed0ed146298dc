#include "core/configs/trainers.h"
#include "core/project/edits.h"
#include "tests/core/configs/rewriting.h"
#include "tests/support/random_curves.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

constexpr Step epoch = 40;

/// Lines with `keep` in them say nothing of the schedule.
const std::map<std::string, Strings> samples{
    {"transformers",
     {"# keep\ntraining:\n  output_dir: 'keep'\n  learning_rate: 2e-5 # peak\n  num_train_epochs: 3\n  "
      "warmup_ratio: 0.1\n"
      "  lr_scheduler_type: cosine_with_min_lr\n  lr_scheduler_kwargs:\n    # keep\n    min_lr: "
      "1.0e-6\nseed: 1 # keep",
      "{\n\t// keep\n\t\"learning_rate\": 0.0001,\n\t\"lr_scheduler_kwargs\": {},\n\t\"max_steps\": "
      "90,\n\t\"run_name\": \"keep é\",\n\t\"lr_scheduler_type\": \"linear\"\n}",
      "python run_clm.py \\\n  --output_dir keep \\\n  --learning_rate=3e-4 --max_steps 500 \\\n  "
      "--lr_scheduler_type cosine\n"}},
    {"llama-factory",
     {"### keep\nstage: sft\nfinetuning_type: lora\nlearning_rate: 1.0e-4\nnum_train_epochs: "
      "3.0\nlr_scheduler_type: cosine\nwarmup_ratio: 0.1\n\n### keep\n"}},
    {"axolotl",
     {"base_model: keep\nmicro_batch_size: 2\ndatasets:\n  - path: keep\nnum_epochs: 4\noptimizer: "
      "adamw_bnb_8bit\nlr_scheduler: \"cosine\"\nlearning_rate: 0.0002\n"
      "warmup_ratio: 0.1\nweight_decay:\ndeepspeed: # keep\nchat: |\n  keep\n"}},
    {"timm",
     {"aa: keep\ndecay_milestones:\n- 90\n- 180\nepochs: 30\nlr: 0.05\nmodel: keep\nopt: sgd\nopt_betas: "
      "null\nsched: cosine\nsched_on_updates: false\nwarmup_epochs: 5\n",
      "./distributed_train.sh 4 /data \\\n  --model keep \\\n  --sched step --decay-epochs 2.4 --dr .97 "
      "--opt rmsproptf --lr .048 --epochs 20 -b 64\n"}},
    {"ultralytics",
     {"task: detect # keep\nmode: train\nepochs: 20\nbatch: 24\noptimizer: SGD\ncos_lr: false\nlr0: "
      "0.01\nlrf: 0.01\nsave_dir: keep\n",
      "yolo detect train data=d.yaml optimizer=AdamW epochs=10 lr0=0.001\n"}},
    {"torchtitan",
     {"[job]\ndescription = \"keep ü\"\n\n[optimizer]\nlr = 3e-4  # peak\n\n[training]\nsteps = "
      "1_000\n\n[checkpoint] # keep\n",
      "optimizer.lr = 3e-4\nlr_scheduler = { warmup_steps = 2, decay_ratio = 0.8, decay_type = 'sqrt' }\n# "
      "keep\n[training]\nsteps = 100",
      "torchrun -m torchtitan.train --training.steps=300 --optimizer.lr 1e-3\n"}},
    {"megatron",
     {"#!/bin/bash\nLR=6.0e-4\nSTEPS=1000\nARGS=(\n  --num-layers 12 # keep\n  --train-iters $STEPS\n  --lr "
      "${LR} # peak\n  --lr-warmup-fraction .01\n"
      "  --eval-interval $STEPS # keep\n)\ntorchrun pretrain_gpt.py \"${ARGS[@]}\" 2>&1 | tee keep\n",
      "OPTIONS=\" \\\n  --global-batch-size 8 \\\n  --train-samples 4000 \\\n  --lr 1e-4 \\\n  "
      "--lr-decay-style WSD --lr-wsd-decay-samples 800 \\\n  --save keep\"\n"
      "srun bash -c \"python pretrain_gpt.py $OPTIONS\" # keep\n"}},
    {"kohya",
     {"[model]\nnetwork_module = \"keep\"\n[optimizer]\noptimizer_type = \"AdamW8bit\"\noptimizer_args = [ "
      "\"weight_decay=0.1\",]\nlearning_rate = 0.0001\nunet_lr = 0.0001\n"
      "lr_scheduler = \"cosine_with_restarts\"\nlr_scheduler_num_cycles = 3\nlr_warmup_steps = "
      "0.05\n[training]\nmax_train_epochs = 10\nseed = 1 # keep\n",
      "accelerate launch --num_processes 2 train_network.py \\\n  --output_name=keep \\\n  "
      "--learning_rate=\"1e-4\" --max_train_steps=400\n"}},
    {"deepspeed",
     {"{\n  \"zero_optimization\": {\"stage\": 2, \"x\": \"keep\"},\n  \"optimizer\": {\"type\": \"AdamW\", "
      "\"params\": {\"lr\": 1e-4}},\n  \"scheduler\": {\n"
      "    \"type\": \"WarmupDecayLR\",\n    \"params\": {\n      \"warmup_max_lr\": 1e-4,\n      "
      "\"warmup_num_steps\": 10,\n      \"total_num_steps\": 200\n    }\n  }\n}\n"}}};

/// A warm-up and a fall that the trainer has.
Json nativeRate(const std::string& format, Random& random, Step steps) {
    const double peak = roundToDigits(1e-5 + random.uniform() / 100, 3);
    const Step warmup = epoch * static_cast<Step>(random.below(3));
    const char* shape = random.below(2) == 0 ? "linear" : "cosine";
    const double end = random.below(2) == 0 ? 0 : roundToDigits(peak / 8, 12);
    Json rate{{"kind", shape}, {"peak", peak}, {"warmup", warmup}, {"end", end}};
    if (format == "deepspeed") {
        rate["warmup"] = 0;
    } else if (format == "ultralytics") {
        rate.update({{"kind", "ramped"},
                     {"shape", shape},
                     {"decay", "100%"},
                     {"ramp", "to_fall"},
                     {"fall_every", epoch}});
    } else if (format == "torchtitan") {
        rate.update({{"kind", "ramped"}, {"shape", shape}, {"decay", steps / 3}, {"ramp", "ahead"}});
    } else if (random.below(2) == 0) {
        rate.update({{"kind", "wsd"}, {"shape", shape}, {"decay", 2 * epoch}, {"end", 0}});
    }
    return rate;
}

Strings keptLinesOf(const std::string& text) {
    Strings lines = split(text, "\r\n");
    std::erase_if(lines, [](const std::string& line) { return line.find("keep") == std::string::npos; });
    return lines;
}

} // namespace

class ConfigPropertyTest : public QObject {
    Q_OBJECT

    static void addSamples() {
        QTest::addColumn<QString>("format");
        QTest::addColumn<QByteArray>("sample");
        for (const Kind* trainer : trainers()) {
            for (int i = 0; const std::string& text : samples.at(trainer->name)) {
                for (const char* end : {"\n", "\r\n"}) {
                    QTest::addRow("%s %d", trainer->name.c_str(), ++i)
                        << QString(trainer->name.c_str())
                        << QByteArray::fromStdString(replaceAll(text, "\n", end));
                }
            }
        }
    }

    static ImportOptions answersFor(const QString& format, Step steps) {
        return {.steps = format == "deepspeed" ? std::optional(steps) : std::nullopt, .stepsPerEpoch = epoch};
    }

    /// Returns what reading the new text gives.
    static PlanPtr checkWriting(const QString& format, const std::string& text, const Plan& design,
                                bool mustBeExact) {
        const ConfigExport made = writtenInto(text, design);
        const PlanPtr back = importedPlan(made.bytes, answersFor(format, design.timeline.steps));
        const std::string story = projectText(design.project) + made.bytes + made.rewrite.gaps.rate.words();
        [&] {
            QCOMPARE(back->project.config->format, format.toStdString());
            QCOMPARE(keptLinesOf(made.bytes), keptLinesOf(text));
            QCOMPARE(std::ranges::count(made.bytes, '\r'),
                     text.find('\r') == text.npos ? 0 : std::ranges::count(made.bytes, '\n'));
            QVERIFY2(made.isExact() || !mustBeExact, story.c_str());
            double largest = 0;
            for (Step step = 0; step < design.timeline.steps; ++step) {
                largest = std::max(largest, std::abs(*back->value(0, Channel::Lr, step) -
                                                     *design.value(0, Channel::Lr, step)));
            }
            QVERIFY2(std::abs(largest - made.rewrite.gaps.rate.error()) <= 1e-8 * design.peakRate(0),
                     story.c_str());
            for (const Channel channel : allChannels) {
                if (made.isExact() && design.curve(0, channel)) {
                    QCOMPARE(difference(valuesOf(*back, channel), valuesOf(design, channel), 1e-9, 1e-14),
                             "");
                }
            }
            QCOMPARE(writtenInto(made.bytes, *back).bytes, made.bytes);
        }();
        return back;
    }

private slots:
    void anUnchangedDesignChangesNoByte_data() { addSamples(); }
    void anUnchangedDesignChangesNoByte() {
        QFETCH(QString, format);
        QFETCH(QByteArray, sample);
        const std::string text = sample.toStdString();
        QCOMPARE(writtenInto(text, *importedPlan(text, answersFor(format, 200))).bytes, text);
    }

    void whatTheTrainerHasReadsBackTheSame_data() { addSamples(); }
    void whatTheTrainerHasReadsBackTheSame() {
        QFETCH(QString, format);
        QFETCH(QByteArray, sample);
        Random random(11, QTest::currentDataTag());
        std::string text = sample.toStdString();
        // Each goes into the text that the last one left.
        for (int round = 0; round < 12 && !QTest::currentTestFailed(); ++round) {
            const Step steps = epoch * static_cast<Step>(6 + random.below(20));
            Project project = importText(text, answersFor(format, steps)).project;
            const Json settings{{"lrlab", 1},
                                {"steps", steps},
                                {"steps_per_epoch", epoch},
                                {"optimizer", {{"kind", "adamw"}}},
                                {"momentum", 0.8 + 0.05 * static_cast<double>(random.below(3))},
                                {"weight_decay", 0.05 * static_cast<double>(random.below(3))},
                                {"lr", nativeRate(format.toStdString(), random, steps)}};
            Project design = parseProject(jsonLine(settings)).project;
            design.config = project.config;
            checkWriting(format, text, *makePlan(design), true);
            text = writtenInto(text, *makePlan(design)).bytes;
        }
    }

    void aSnippetReadsBackTheSame() {
        Random random(13, "snippets");
        for (const ExportTarget& target : trainerTargets()) {
            const std::string& format = trainerOfTarget(target.name)->name;
            const PlanPtr design = planOf(
                cat(R"("steps": 400, "optimizer": {"kind": "adamw"}, "beta2": 0.999, "steps_per_epoch": )",
                    epoch, R"(, "lr": )", jsonLine(nativeRate(format, random, 400))));
            const std::string text = exportText(prepareExport(target, design, {}), 10'000).text;
            const PlanPtr back = importedPlan(text, {.stepsPerEpoch = epoch, .format = format});
            for (const Channel channel : allChannels) {
                QCOMPARE(difference(valuesOf(*back, channel), valuesOf(*design, channel), 1e-9, 1e-14), "");
            }
        }
    }

    void anyOtherCurveIsOffByJustWhatIsSaid_data() { addSamples(); }
    void anyOtherCurveIsOffByJustWhatIsSaid() {
        QFETCH(QString, format);
        QFETCH(QByteArray, sample);
        Random random(12, QTest::currentDataTag());
        const PlanPtr base = planOf(
            cat(R"("steps": 400, "optimizer": {"kind": "adamw"}, "lr": 1, "steps_per_epoch": )", epoch));
        for (int round = 0; round < (isThorough() ? 6 : 2) && !QTest::currentTestFailed(); ++round) {
            const Kind& kind = *curveKinds()[random.below(curveKinds().size() - 1)];
            Project design =
                withCurve(base->project, 0, Channel::Lr, RandomFields(random, base->timeline).of(kind));
            design.config = {.format = format.toStdString(), .isImported = true};
            const PlanPtr nearest = checkWriting(format, sample.toStdString(), *makePlan(design), false);
            // What is offered as the nearest is itself within the trainer.
            checkWriting(format, sample.toStdString(), *nearest, format != "deepspeed");
        }
    }
};

LRLAB_SUITE(ConfigPropertyTest)
#include "config_property_test.moc"
