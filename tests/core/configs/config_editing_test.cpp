#include "core/base/files.h"
#include "core/configs/syntax/places.h"
#include "core/curves/curves.h"
#include "core/project/resizing.h"
#include "core/project/tied_edits.h"
#include "tests/core/configs/rewriting.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

using Need = ImportQuestion::Need;

const std::string axolotl = "base_model: m\nmicro_batch_size: 1\nmax_steps: 100\n";

std::string megatronWith(const std::string& setUp, const std::string& flags) {
    return cat("#!/bin/bash\n", setUp, "\ntorchrun pretrain_gpt.py --train-iters 10 ", flags, "\n");
}

} // namespace

class ConfigEditingTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void onlyTheKeysThatMustChangeDo() {
        const std::string cosine = R"("lr": {"kind": "cosine", "peak": 7e-4, "warmup": 12})";
        QCOMPARE(
            editedConfig(axolotl + "learning_rate: &rate 3e-5  # peak\nwarmup_ratio: 0.1\nx: 'y'", cosine),
            axolotl + "learning_rate: &rate 7.0e-4  # peak\nwarmup_ratio: 0.12\nx: 'y'");
        QCOMPARE(
            editedConfig(axolotl + "learning_rate: 0.0002\nwarmup_steps:\nlr_scheduler: 'linear'\n", cosine),
            axolotl + "learning_rate: 0.0007\nwarmup_steps: 12\nlr_scheduler: 'cosine'\n");
        QCOMPARE(
            editedConfig(axolotl + "learning_rate: 7e-4\ncosine_min_lr_ratio: 0.1 # why\nseed: 1\n", cosine),
            axolotl + "learning_rate: 7e-4\nwarmup_steps: 12\n# why\nseed: 1\n");
        QCOMPARE(editedConfig("base: &b {weight_decay: 0.1}\nargs:\n  <<: *b\n  lr_scheduler_type: linear\n  "
                              "max_steps: 9\n",
                              R"("weight_decay": 0.2)"),
                 "base: &b {weight_decay: 0.1}\nargs:\n  <<: *b\n  lr_scheduler_type: linear\n  "
                 "weight_decay: 0.2\n  max_steps: 9\n");
    }

    void whatOtherKeysMeanStaysAsItIs() {
        QCOMPARE(editedConfig(axolotl + "learning_rate: &r 0.1\nwarmup_steps: 0\nlora_dropout: *r\n",
                              R"("lr": {"kind": "cosine", "peak": 0.2})"),
                 axolotl + "learning_rate: &r 0.2\nwarmup_steps: 0\nlora_dropout: 0.1\n");
        const std::string sgd = R"("optimizer": {"kind": "sgd"}, "weight_decay": 0)";
        QCOMPARE(
            editedConfig("optimizer_type = 'Prodigy'\noptimizer_args = ['d_coef=2']\n", sgd).find("d_coef"),
            std::string::npos);
        QCOMPARE(editedConfig("network_dim = 4\nuse_8bit_adam = true\n", sgd).find("8bit"),
                 std::string::npos);
        VERIFY_CONTAINS(refusalOf([] {
                            editedConfig(
                                "#!/bin/sh\nC=\"a.py --lr_scheduler_type cosine --max_steps 9\"\neval $C",
                                R"("lr": {"kind": "cosine", "peak": 1, "end": 0.5})");
                        }),
                        "the flags stand in a text");
        const std::string yolo = "yolo train optimizer=SGD lr0 = 0.02 cos_lr";
        QVERIFY(importedPlan(yolo, {.stepsPerEpoch = 50})->rate(0).spec ==
                importedPlan("yolo train optimizer=SGD lr0=0.02 cos_lr=True", {.stepsPerEpoch = 50})
                    ->rate(0)
                    .spec);
    }

    void aFileKeepsItsEncoding() {
        const auto inUtf16 = [](const std::string& text) {
            const QString wide = QChar(0xFEFF) + QString::fromStdString(text);
            return std::string(reinterpret_cast<const char*>(wide.utf16()),
                               2 * static_cast<std::size_t>(wide.size()));
        };
        for (const std::function<std::string(const std::string&)>& saved :
             std::vector<std::function<std::string(const std::string&)>>{
                 inUtf16, [](const std::string& text) { return "\xEF\xBB\xBF" + text; },
                 [](const std::string& text) { return replaceAll(text, "é", "\xE9"); }}) {
            const std::string start = "# café\n" + axolotl + "warmup_steps: 0\nlearning_rate: ";
            QCOMPARE(editedConfig(saved(start + "0.1\n"), R"("lr": {"kind": "cosine", "peak": 0.25})"),
                     saved(start + "0.25\n"));
        }
    }

    void aVariableIsChangedWhereItIsSetUnlessOthersHangOnIt() {
        const std::string peak = R"("lr": {"kind": "linear", "peak": 0.5})";
        QCOMPARE(editedConfig(megatronWith("LR=0.1", "--lr $LR --save runs/lr$LR"), peak),
                 megatronWith("LR=0.5", "--lr $LR --save runs/lr$LR"));
        QCOMPARE(editedConfig(megatronWith("LR=0.1", "--lr \"${LR}\" --weight-decay $LR"), peak),
                 megatronWith("LR=0.1", "--lr \"0.5\" --weight-decay $LR"));
        QCOMPARE(editedConfig(megatronWith("LR=0.1; X=$(bc <<< \"$LR/2\")", "--lr $LR --init-method-std $X"),
                              peak),
                 megatronWith("LR=0.1; X=$(bc <<< \"$LR/2\")", "--lr 0.5 --init-method-std $X"));
        QCOMPARE(editedConfig(megatronWith("", "--lr ${LR:-0.1}"), peak, {.answers = {{"lr", "0.1"}}}),
                 megatronWith("", "--lr 0.5"));
    }

    void whatAScriptDoesNotSetPlainlyIsAskedFor() {
        for (const char* setUp :
             {"", "LR=$1", "LR=${LR:-0.1}", "LR=$((1))", "LR=`cat lr`",
              "LR=1\nif [ -n \"$X\" ]; then LR=2; fi", "LR=1; test -f x && LR=2",
              "case $X in\n a) LR=1;;\n *) LR=2;;\nesac", "LR=1; read LR", "f() { LR=1; }",
              "cat <<END\nLR=1\nEND", "LR=1 true", "LR=1; (LR=2)", "LR=(1); LR[0]=2"}) {
            const std::string script = megatronWith(setUp, "--lr $LR");
            const std::optional<ImportQuestion> question = importQuestion(script);
            QVERIFY2(question && question->need == Need::Value && question->field() == "lr", setUp);
            QCOMPARE(importedRates(script, {.answers = {{"lr", "4"}}}).front(), 4.0);
        }
        for (const auto& [setUp, flags] : Sayings{{"export A=2\nLR=\"$A\"", "--lr=$LR"},
                                                  {"LR=2", "--lr ${LR:-3} $@ >log 2>&1 &"},
                                                  {"A='--lr 2'\nif x; then A=\"$A --fp16\"; fi", "$A"},
                                                  {"A=(--lr 1)\nA+=(\"--lr\" 2) # --lr 3", "\"${A[@]}\""},
                                                  {"echo --lr 5", "--lr 2 --data-path $(cat \"$X\")"}}) {
            QCOMPARE(importedRates(megatronWith(setUp, flags)).front(), 2.0);
        }
        for (const char* launch : {"srun bash -c '$C'", "sbatch <<END\nsrun $C\nEND"}) {
            QCOMPARE(importedRates(cat("#!/bin/sh\nexport C=\"a.py --train-iters 1 --lr 2\"\n", launch)),
                     Numbers{2});
        }
        QCOMPARE(importQuestion("#!/bin/sh\nLR=1\nf() {\n a.py --train-iters 1 --lr $LR\n}\nLR=2\nf")
                     .value()
                     .field(),
                 "lr");
        QCOMPARE(importedRates(megatronWith("case $1 in --lr) X=$2;; esac\nA=(2 3)", "--lr $A")).front(),
                 2.0);
        VERIFY_CONTAINS(importNotices(megatronWith("LR=1\nsource more.sh", "--lr $LR")),
                        "\"more.sh\" may set");
        QCOMPARE(importQuestion(megatronWith("if x; then A='--lr-warmup-iters 2'; fi", "--lr 1 $A"))
                     .value()
                     .field(),
                 "lr_warmup_iters");
    }

    void whatElseAConfigLeavesOpenIsAskedFor() {
        const std::string two =
            megatronWith("", "--lr 1") + "torchrun pretrain_gpt.py --train-iters 5 --lr 2";
        QCOMPARE(importQuestion(two).value().choices, (Strings{"1 (line 3)", "2 (line 4)"}));
        QCOMPARE(importedRates(two, {.run = "2"}).front(), 2.0);
        const std::string bare = "learning_rate: 0.1\nmax_steps: 100\nwarmup_steps: 0\nepoch_size: 1\n";
        QCOMPARE(importQuestion(bare).value().choices, (Strings{"transformers", "axolotl"}));
        QCOMPARE(importedPlan(bare, {.format = "axolotl"})->rate(0).spec.kind().name, "cosine");
        const std::string scaled =
            "sched: cosine\nopt: adamw\nlr_base: 0.01\nbatch_size: 256\nwarmup_epochs: 0\n";
        QCOMPARE(importQuestion(scaled).value().need, Need::StepsPerEpoch);
        QCOMPARE(importQuestion(scaled, {.stepsPerEpoch = 2}).value().field(), "processes");
        QCOMPARE(importedRates(scaled, {.stepsPerEpoch = 2, .answers = {{"processes", "4"}}}).front(), 0.02);
        const std::string kohya = "network_dim = 4\nlr_scheduler = 'cosine'\nlr_warmup_steps = 8\n";
        QCOMPARE(importQuestion(kohya, {.asksAll = true}).value().choices, Strings{"1"});
        VERIFY_CONTAINS(importNotices(kohya), "taken to be 1");
        QCOMPARE(importQuestion("yolo train epochs=3", {.stepsPerEpoch = 100}).value().field(), "auto_lr");
        QCOMPARE(importQuestion("./run_train.sh --config llama3_8b --training.steps 9").value().field(),
                 "optimizer.lr");
    }

    void aCommandHasTheSettingsOfTheConfigThatItNames() {
        scratch_.write("run/c.toml", "[a]\nnetwork_dim = 4\nlearning_rate = 0.5\nmax_train_steps = 4\n");
        const QString script =
            scratch_.write("run/go.sh", "accelerate launch --config_file a.yaml train_network.py "
                                        "--config_file c.toml --max_train_steps 2");
        Project project = importFile(script.toStdString(), {}).project;
        QCOMPARE(valuesOf(*makePlan(project)), (Numbers{0.5, 0.5}));
        project.curves[Channel::Lr] = constantCurve(0.25);
        VERIFY_CONTAINS(
            QString::fromStdString(
                exportInto(*makePlan(project), readConfigSource(script.toStdString()), {}, {}).bytes),
            "c.toml --learning_rate 0.25 --max_train_steps 2");
    }

    void aTomlTextMayGoOnWithAnyLetterOnItsNextLine() {
        QCOMPARE(parseToml("a = \"\"\"un \\\n  été \\\n  Жук\"\"\"").at("a").get<std::string>(),
                 "un été Жук");
    }

    void whatADesignIsSilentOnStaysAsItIs() {
        const std::string config =
            axolotl +
            "learning_rate: 0.1\nwarmup_steps: 0\ngradient_accumulation_steps: 8\nweight_decay: 0.1\n";
        const ConfigExport made =
            writtenInto(config, *planOf(R"("steps": 100, "lr": {"kind": "cosine", "peak": 0.2})"));
        QCOMPARE(made.rewrite.edits, Strings{"learning_rate: 0.1 → 0.2"});
        QVERIFY(made.isExact());
        VERIFY_CONTAINS(QString::fromStdString(join(made.notices, "\n")),
                        "weight_decay: the design gives none, so it stays 0.1");
    }

    void groupsAndOptimizersComeAlong() {
        const std::string lora =
            "network_dim = 4\nunet_lr = 0.4\ntext_encoder_lr = 0.1\noptimizer_type = 'Prodigy'\n";
        QCOMPARE(editedConfig(lora, R"("lr": 0.2)"),
                 "network_dim = 4\nunet_lr = 0.2\ntext_encoder_lr = 0.05\noptimizer_type = 'Prodigy'\n");
        const std::string muon = "finetuning_type: full\nuse_muon: true\nmax_steps: 9\n";
        QCOMPARE(importedPlan(muon)->groups.back().stages.front().kind().name, "muon");
        QCOMPARE(editedConfig(muon, R"("optimizer": {"kind": "adamw"}, "groups": [])"),
                 replaceAll(muon, "true", "false"));
        const ConfigExport frozen =
            writtenInto(lora, *planOf(R"("steps": 9, "lr": 1, "optimizer": {"kind": "lbfgs"})"));
        QCOMPARE(frozen.rewrite.gaps.compromises.at(0).field, "optimizer");
    }

    void theSameCosineDiffersInEachTrainer() {
        const PlanPtr design =
            planOf(R"("steps": 1000, "steps_per_epoch": 100, "optimizer": {"kind": "adamw"},
                                         "lr": {"kind": "cosine", "peak": 1, "warmup": 100})");
        const auto errorIn = [&](const char* target) {
            return prepareExport(findExportTarget(target), design, {.approximate = true})
                .approximation.value()
                .deviation.error();
        };
        for (const char* target :
             {"axolotl", "megatron", "timm", "kohya", "llama-factory", "transformers-yaml"}) {
            QVERIFY2(errorIn(target) < 1e-12, target);
        }
        QVERIFY(std::abs(errorIn("torchtitan") - 0.01) < 1e-12);
        QVERIFY(errorIn("ultralytics") > 0.05);
        VERIFY_CONTAINS(refusalOf([&] { prepareExport(findExportTarget("torchtitan"), design, {}); }),
                        "no schedule of torchtitan");
    }

    void aTiedDesignKeepsItsPartsInStep() {
        const std::string yolo = "mode: train\noptimizer: SGD\nepochs: 10\nlr0: 0.01\n";
        const PlanPtr before = importedPlan(yolo, {.stepsPerEpoch = 100});
        Project dragged = before->project;
        dragged.curves[Channel::Lr] =
            dragged.curves[Channel::Lr]->with("peak", 0.02).with("warmup", Duration::ofSteps(150));
        const ConfigExport made = writtenInto(yolo, *makePlan(keepingTie(*before, dragged, true)));
        QVERIFY(made.isExact());
        QCOMPARE(made.rewrite.edits, (Strings{"lr0: 0.01 → 0.02", "warmup_epochs: none → 1.5"}));

        const std::string timm = "sched: cosine\nlr: 0.1\nepochs: 30\n";
        const PlanPtr stairs = importedPlan(timm, {.stepsPerEpoch = 10});
        const ConfigExport longer =
            writtenInto(timm, *makePlan(keepingTie(*stairs, withSteps(*stairs, 500))));
        QVERIFY(longer.isExact());
        QCOMPARE(longer.rewrite.edits, (Strings{"epochs: 30 → 50", "warmup_epochs: none → 8"}));
        QCOMPARE(exportInto(*stairs, {{}, timm}, {.steps = 500}, {}).bytes, longer.bytes);
    }

    void aFileThatChangedMeanwhileIsNotWritten() {
        const ConfigSource source = readConfigSource(scratch_.write("c.yml", "a: 1").toStdString());
        writeFile(source.file, "a: 2");
        QVERIFY(!saveConfig(source, "a: 3"));
        QVERIFY(saveConfig(readConfigSource(source.file), "a: 4"));
        QCOMPARE(readFile(source.file, 9), "a: 4");
    }

    void refusalsGiveTheTrueReason() {
        std::string doubling = "A='x y'\n";
        for (int line = 0; line < 60; ++line) {
            doubling += "A=\"$A $A\"\n";
        }
        const Sayings cases{
            {megatronWith("", "--lr 1 --lr-decay-tokens 9"), "lr_decay_tokens is no setting of Megatron-LM"},
            {megatronWith("", "--lr 1 --lr-warmup-iters 10"), "as long as the decay"},
            {megatronWith("A=\"", "--lr 1"), "line 2: a quotation mark is never closed"},
            {megatronWith(doubling, "--lr 1"), "repeat each other too often"},
            {"network_dim = 4\nlr_warmup_steps = 5\n", "sd-scripts refuses a warm-up"},
            {"[training]\nsteps = 9\n[lr_scheduler]\nwarmup_step = 2\n", "did you mean \"warmup_steps\""},
            {"[training]\nsteps = = 9\n", "line 2: not valid TOML"},
            {"sched: plateau\nopt: sgd\n", "follows the loss"},
            {"mode: train\nlr0: 0.1\ntime: 2\n", "follow its speed"},
            {axolotl + "learning_rate: 1\nwarmup_steps: 2\nwarmup_ratio: 0.1\n", "Axolotl refuses it"},
            {"[a]\nb = 1\n" + std::string(configBytes, '#'), "larger than the limit"}};
        for (const auto& [text, message] : cases) {
            VERIFY_CONTAINS(importRefusal(text), message);
        }
    }
};

LRLAB_SUITE(ConfigEditingTest)
#include "config_editing_test.moc"
