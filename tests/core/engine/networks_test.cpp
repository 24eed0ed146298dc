// Before Qt, whose `slots` is a name in Torch.
#include <ATen/ops/allclose.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/randn.h>
#include <ATen/ops/tensor.h>
#include <torch/csrc/autograd/autograd.h>

#include "core/base/json.h"
#include "core/base/random.h"
#include "core/engine/networks/convolution.h"
#include "core/engine/networks/dropout.h"
#include "core/optimizers/rule.h"
#include "tests/support/training.h"

#include <QRegularExpression>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string spirals = R"("data": {"source": "spirals"}, )";
const std::string adam = R"("steps": 12, "lr": 0.01, "optimizer": {"kind": "adam"}, )";

std::string model(const char* kind, const std::string& fields) {
    return cat(R"("model": {"kind": )", jsonLine(kind), ", ", fields, "}");
}

std::string transformer(const std::string& more = "") {
    return model("transformer", R"("width": 8, "heads": 2)" + more);
}

} // namespace

/// Regression, the layers that a form chooses, and the transformer. models_against_torch_test.py holds their
/// values against PyTorch's.
class NetworksTest : public QObject {
    Q_OBJECT

    Scratch files_;

    std::string data(const char* source, const char* file, const std::string& fields) const {
        return cat(R"("data": {"source": )", jsonLine(source), R"(, "path": )",
                   jsonLine(files_.filePath(file).toStdString()), ", ", fields, "}, ");
    }
    std::string table(const std::string& more = "") const {
        return data("csv", "table.csv", R"("batch_size": 16)" + more);
    }
    std::string text() const { return data("text", "text.txt", R"("batch_size": 4, "context": 6)"); }
    std::string images() const { return data("fashion-mnist", ".", R"("batch_size": 4)"); }

    void addModelsWithDropout() const {
        QTest::addColumn<QString>("task");
        const auto add = [](const char* name, const std::string& task) {
            QTest::newRow(name) << QString::fromStdString(task);
        };
        add("mlp",
            spirals +
                model("mlp", R"("hidden": [9, 7], "norm": "batch", "activation": "gelu", "dropout": 0.3)"));
        add("regression",
            table() +
                model("mlp", R"("hidden": [9], "norm": "layer", "activation": "silu", "dropout": 0.3)"));
        add("cnn",
            images() + model("cnn", R"("channels": [3], "hidden": [], "norm": "layer", "dropout": 0.3)"));
        add("transformer", text() + transformer(R"(, "dropout": 0.3)"));
    }

private slots:
    void aGpusConvolutionHasLibTorchsFirstAndSecondDerivatives() {
        // With fewer and more outputs than pixels, whole and in parts.
        for (const auto& [outputs, mostPatchValues] :
             {std::pair(4, 100'000), {40, 100'000}, {4, 1700}, {40, 1}}) {
            const std::vector<at::Tensor> leaves{at::randn({5, 3, 6, 5}, at::kDouble)
                                                     .contiguous(at::MemoryFormat::ChannelsLast)
                                                     .requires_grad_(),
                                                 at::randn({outputs, 3, 3, 3}, at::kDouble).requires_grad_()};
            const auto derivatives = [&](const at::Tensor& sums) {
                std::vector<at::Tensor> all =
                    torch::autograd::grad({sums.sin().sum()}, leaves, {}, true, true);
                const std::vector<at::Tensor> second =
                    torch::autograd::grad({all[0].square().sum().add(all[1].square().sum())}, leaves);
                all.insert(all.end(), second.begin(), second.end());
                return all;
            };
            QVERIFY(std::ranges::equal(derivatives(convolvedForGpu(leaves[0], leaves[1], mostPatchValues)),
                                       derivatives(at::conv2d(leaves[0], leaves[1], {}, 1, 1)),
                                       [](const at::Tensor& got, const at::Tensor& wanted) {
                                           return at::allclose(got, wanted, 1e-9, 1e-9);
                                       }));
        }
    }

    void initTestCase() {
        Random random(0, "files");
        std::string rows = "a,b,y\n";
        for (int i = 0; i < 100; ++i) {
            const double a = random.normal();
            const double b = random.normal();
            rows += cat(a, ",", b, ",", a * b + a, "\n");
        }
        files_.write("table.csv", QByteArray::fromStdString(rows));
        files_.write("text.txt", QByteArray("the quick brown fox jumps over the lazy dog. ").repeated(12));
        QByteArray pixels(qsizetype{20} * 6 * 6, 0);
        std::ranges::generate(pixels, [&] { return static_cast<char>(random.below(256)); });
        for (const QString part : {"train", "t10k"}) {
            files_.write(part + "-images-idx3-ubyte", idx({20, 6, 6}, pixels));
            files_.write(part + "-labels-idx1-ubyte", idx({20}, QByteArray("\1\2\3\4").repeated(5)));
        }
    }

    void regressionAgreesOnEveryPath() {
        const std::string members = adam + table() + R"("accumulate": 2, "model": {"kind": "mlp"})";
        const RunRecord wanted = train(members, byAutograd);
        QVERIFY(wanted.loss().back() < wanted.loss().front());
        for (const EngineOptions& engine : {byAutograd, oneCore, asOnGpu}) {
            const RunRecord got = train(members, engine);
            QCOMPARE(difference(figuresOf(got), figuresOf(wanted), 2e-4, 1e-5), "");
            QVERIFY(std::isnan(got.series(metric::accuracy).values().at(0)));
        }
    }

    void withNoRowsHeldOutNothingValidates() {
        for (const EngineOptions& engine : {byAutograd, oneCore, asOnGpu}) {
            const RunRecord record =
                train(adam + table(R"(, "validation": 0)") + R"("model": {"kind": "mlp"})", engine);
            QVERIFY(record.status == RunStatus::Finished && record.series(metric::validationLoss).empty());
        }
    }

    void dropoutDropsItsShareIndependentlyAndScalesTheRest() {
        const at::Tensor ones = at::ones({400, 500});
        const auto mask = [&](std::int64_t seed, Step step, std::int64_t part, int layer) {
            const DropoutKey key = dropoutKey(seed, step);
            Dropout drop(0.25, at::tensor(at::ArrayRef(key), at::kInt).unsqueeze(1), part);
            for (; layer > 0; --layer) {
                drop(ones);
            }
            return drop(ones);
        };
        const at::Tensor first = mask(0, 0, 0, 0);
        QVERIFY(first.equal(mask(0, 0, 0, 0)));
        QVERIFY(first.eq(0).logical_or(first.eq(1 / 0.75)).all().item<bool>());
        const auto droppedByBoth = [&](const at::Tensor& other) {
            return first.add(other).eq(0).to(at::kDouble).mean().item<double>();
        };
        // Five standard deviations of a share of so many.
        QCOMPARE(difference({droppedByBoth(first)}, {0.25}, 0, 5e-3), "");
        for (const at::Tensor& other :
             {mask(1, 0, 0, 0), mask(0, 1, 0, 0), mask(0, 0, 1, 0), mask(0, 0, 0, 1), first.roll(1),
              first.roll(2), first.roll(64), first.roll(65536)}) {
            QCOMPARE(difference({droppedByBoth(other)}, {0.25 * 0.25}, 0, 3e-3), "");
        }
    }

    void dropoutChangesEachStepAndNeitherValidationNorProbes_data() { addModelsWithDropout(); }

    void dropoutChangesEachStepAndNeitherValidationNorProbes() {
        QFETCH(QString, task);
        // Batch norm's running statistics would follow the dropout below it.
        task.replace(R"("batch")", R"("none")")
            .replace(QRegularExpression(R"("batch_size": \d+, |, "batch_size": \d+)"), "");
        task.replace(R"("source")", R"("batch_size": 3000, "shuffle": false, "source")");
        const auto still = [](const QString& members) {
            return train(planOf(R"("steps": 2, "lr": 0, )" + members.toStdString()),
                         {.probes = {.every = 2, .rows = 8, .sharpness = true}});
        };
        const RunRecord with = still(task);
        const RunRecord without = still(task.replace("0.3", "0"));
        QVERIFY(without.loss()[0] == without.loss()[1]);
        QVERIFY(with.loss()[0] != with.loss()[1] && with.loss()[0] != without.loss()[0]);
        QVERIFY(with.series(metric::validationLoss).values().at(0) ==
                without.series(metric::validationLoss).values().at(0));
        QVERIFY(with.sharpness.at(0).value == without.sharpness.at(0).value);
    }

    void recordedResumedAndNeighbouringRunsMeetTheSameMasks_data() { addModelsWithDropout(); }

    void recordedResumedAndNeighbouringRunsMeetTheSameMasks() {
        QFETCH(QString, task);
        const PlanPtr plan =
            planOf(R"("steps": 12, "lr": 0.05, "momentum": 0.5, "accumulate": 2, )" + task.toStdString());
        for (const EngineOptions& engine : {oneCore, asOnGpu}) {
            const RunRecord half = train(plan, {.stopAt = 5}, engine);
            QVERIFY(train(plan, {.resume = {{half.checkpoint, half.loss()}}}, engine).checkpoint ==
                    train(plan, {}, engine).checkpoint);
        }
        const RunRecord alone = train(plan);
        QCOMPARE(difference(figuresOf(train(plan, {}, asOnGpu)), figuresOf(alone), 2e-4, 1e-5), "");
        LocalLink link({"cpu", 2});
        for (const RunRecord& record : trainTogether({plan, plan}, link, withEverything())) {
            QVERIFY(record.checkpoint == alone.checkpoint);
        }
    }

    void secondOrderOptimizersSeeOneMaskAStep_data() { addModelsWithDropout(); }

    /// A line search or a trust region takes only what lowers the step's loss, which other masks would hide.
    void secondOrderOptimizersSeeOneMaskAStep() {
        QFETCH(QString, task);
        for (const char* optimizer : {R"({"kind": "lbfgs", "max_iter": 3, "line_search": "strong_wolfe"})",
                                      R"({"kind": "trust_ncg"})"}) {
            const PlanPtr plan =
                planOf(cat(R"("steps": 3, "lr": 1, "optimizer": )", optimizer, ", ", task.toStdString()));
            const RunRecord first = train(plan, {.stopAt = 1});
            QVERIFY(resume(plan, first).checkpoint == train(plan).checkpoint);
            Project moved = plan->project;
            moved.model = moved.model->with(
                "weights", files_.write("moved", QByteArray::fromStdString(first.weights)).toStdString());
            QVERIFY(train(makePlan(moved), {.stopAt = 1}).loss()[0] < first.loss()[0]);
        }
    }

    void everyOptimizerMovesATransformerAndResumesIt() {
        for (const Kind* kind : optimizerKinds()) {
            const std::string chosen = cat(R"("optimizer": {"kind": )", jsonLine(kind->name), "}");
            const bool matricesOnly = optimizerKind(Spec(*kind)).traits.onlyMatrices;
            const PlanPtr plan = planOf(cat(
                R"("steps": 4, "lr": 0.01, )", text(), transformer(R"(, "depth": 1)"), ", ",
                matricesOnly
                    ? cat(R"("groups": [{"name": "rest", "match": ["*bias", "*norm*"]}, {"name": "matrices", "match": ["*"], )",
                          chosen, "}]")
                    : chosen));
            const RunRecord half = train(plan, {.stopAt = 2});
            const RunRecord whole = train(plan);
            const std::string name = "layers.0.self_attn.in_proj_weight";
            QVERIFY2(whole.status == RunStatus::Finished && tensorOf(whole, name) != tensorOf(half, name),
                     kind->name.c_str());
            QVERIFY2(resume(plan, half).checkpoint == whole.checkpoint, kind->name.c_str());
        }
    }

    void theMemoryCheckCountsTheOptimizersOwnState() {
        const auto needs = [](const std::string& members) {
            const Run run(
                planOf(cat(R"("steps": 4, "lr": 0.01, "model": {"kind": "mlp", "hidden": [1000]}, )", spirals,
                           members)),
                {});
            return run.memory(1e12).own / sizeof(float);
        };
        const double adamW = needs(R"("optimizer": {"kind": "adamw"})");
        // 6,003 weights. Both matrices have a side of 1,000, with a covariance and a basis.
        QCOMPARE(needs(R"("optimizer": {"kind": "adamw"}, "ema": 0.9)"), adamW + 6003);
        QCOMPARE(needs(R"("optimizer": {"kind": "prodigy"})"), adamW + 3 * 6003);
        QCOMPARE(needs(R"("optimizer": {"kind": "soap"})"), adamW + 2 * (2e6 + 2 * 2 + 3 * 3));
    }

    void whatDoesNotSuitIsRefusedWithWhatToUse() {
        const auto refusal = [](const std::string& task, const Probes& probes = {}) {
            return refusalOf([&] { train(planOf(adam + task), {.probes = probes}); });
        };
        const std::string mlp = R"("model": {"kind": "mlp"})";
        VERIFY_CONTAINS(refusal(spirals + transformer()),
                        "model.kind: a transformer needs a text, and this data is a table; use an mlp");
        VERIFY_CONTAINS(refusal(images() + transformer()), "images; use a cnn");
        VERIFY_CONTAINS(refusal(text() + mlp), "model.kind: the mlp model needs a table or images");
        VERIFY_CONTAINS(refusal(text() + R"("model": {"kind": "cnn"})"), "use a transformer");
        VERIFY_CONTAINS(refusal(text() + model("transformer", R"("width": 10)")),
                        "model.width: expected a multiple of the 4 heads, got 10");
        VERIFY_CONTAINS(refusal(text() + model("transformer", R"("width": 1000000)")), "of memory");
        VERIFY_CONTAINS(
            refusal(data("csv", "table.csv", R"("batch_size": 1)") + model("mlp", R"("norm": "batch")")),
            "model.norm: batch norm needs at least 2 rows in a batch");
        VERIFY_CONTAINS(refusal(table() + mlp, {.every = 5, .boundarySide = 8}),
                        "this data's targets are numbers");
    }
};

LRLAB_SUITE(NetworksTest)
#include "networks_test.moc"
