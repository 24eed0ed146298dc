#include "core/base/json.h"
#include "core/base/random.h"
#include "core/engine/host/layers/layer.h"
#include "core/engine/host/layers/product.h"
#include "core/project/variables.h"
#include "tests/support/training.h"

#include <hwy/targets.h>

using namespace lrlab;
using namespace lrlab::test;

namespace {

/// Calls `work` under each instruction set that the layers are compiled for and this processor has.
template <class Work> void forEachInstructionSet(const Work& work) {
    for (const std::int64_t set : {HWY_AVX3, HWY_AVX2, HWY_SSE4, HWY_NEON, HWY_SCALAR}) {
        if ((hwy::SupportedTargets() & set) != 0) {
            hwy::SetSupportedTargetsForTest(set);
            work();
            hwy::SetSupportedTargetsForTest(0);
            QVERIFY2(!QTest::currentTestFailed(), hwy::TargetName(set));
        }
    }
}

Matrix noise(Buffer& buffer, std::int64_t rows, std::int64_t columns, Random& random) {
    const Matrix values = buffer.shaped(rows, columns);
    // Whole numbers, whose sums are exact in any order.
    std::generate_n(values.data, values.size(), [&] { return static_cast<float>(random.below(9)) - 4; });
    return values;
}

} // namespace

/// The written-out layers, and stacks of runs, held to autograd for each choice of the model form.
class LayersTest : public QObject {
    Q_OBJECT

    Scratch files_;

    std::string images(int batch) const {
        return cat(R"("data": {"source": "fashion-mnist", "batch_size": )", batch, R"(, "path": )",
                   jsonLine(files_.path().toStdString()), "}, ");
    }

    /// Places that fill more than one block of attention, and batches that take more than one turn.
    std::string text() const {
        return cat(R"("data": {"source": "text", "context": 37, "batch_size": 9, "path": )",
                   jsonLine(files_.filePath("text.txt").toStdString()), "}, ");
    }

private slots:
    void initTestCase() {
        Random random(0, "files");
        QByteArray bytes(qsizetype{300} * 10 * 6, 0);
        std::ranges::generate(bytes, [&] { return static_cast<char>('a' + random.below(26)); });
        files_.write("text.txt", bytes.first(2000));
        for (const QString part : {"train", "t10k"}) {
            files_.write(part + "-images-idx3-ubyte", idx({300, 10, 6}, bytes));
            files_.write(part + "-labels-idx1-ubyte", idx({300}, QByteArray("\1\2\3\4").repeated(75)));
        }
    }

    void productsOfAnyShapeAreExact() {
        forEachInstructionSet([] {
            Random random(0, "products");
            std::array<Buffer, 3> buffers;
            for (int trial = 0; trial < 150; ++trial) {
                const auto size = [&](int which) {
                    return std::int64_t{1} +
                           static_cast<std::int64_t>(random.below(trial % 30 == which ? 900 : 40));
                };
                const Matrix left = noise(buffers[0], size(0), size(1), random);
                const Matrix right = noise(buffers[1], left.columns, size(2), random);
                // With a column that must stay as it is.
                const Matrix out = noise(buffers[2], left.rows, right.columns + 1, random);
                const Product product{
                    .rows = left.rows,
                    .columns = right.columns,
                    .depth = left.columns,
                    .left = random.below(2) == 0 ? factorOf(left) : Factor{left.data, 1, left.rows},
                    .right = random.below(2) == 0 ? factorOf(right) : Factor{right.data, 1, right.rows},
                    .out = out.data,
                    .outStride = out.columns,
                    .start = factorOf(out)};
                std::vector<float> wanted(out.data, out.row(out.rows));
                for (std::int64_t i = 0; i < product.rows * product.columns * product.depth; ++i) {
                    const std::int64_t k = i % product.depth;
                    const auto [row, column] = std::div(i / product.depth, product.columns);
                    wanted[row * out.columns + column] +=
                        left.data[row * product.left.rowStride + k * product.left.columnStride] *
                        right.data[k * product.right.rowStride + column * product.right.columnStride];
                }
                multiply(product, 1 + trial % 3);
                QVERIFY(std::equal(wanted.begin(), wanted.end(), out.data));
            }
        });
    }

    void smoothActivationsAreWithinRoundingOverAllFloats() {
        const std::map<std::string, double (*)(double)> functions{
            {"tanh", [](double x) { return std::tanh(x); }},
            {"sigmoid", [](double x) { return 1 / (1 + std::exp(-x)); }},
            {"silu", [](double x) { return x / (1 + std::exp(-x)); }},
            {"gelu", [](double x) { return x * std::erfc(-x / std::sqrt(2.0)) / 2; }}};
        std::vector<float> inputs;
        for (int power = -4000; power <= 8800; ++power) {
            const auto size = static_cast<float>(std::exp(power / 100.0));
            inputs.insert(inputs.end(), {size, -size});
        }
        forEachInstructionSet([&] {
            for (const auto& [name, function] : functions) {
                Buffer buffer;
                const Matrix values = buffer.shaped(1, std::ssize(inputs));
                std::ranges::copy(inputs, values.data);
                Numbers wanted(inputs.size());
                std::ranges::transform(inputs, wanted.begin(), function);
                makeActivation(name)->forward(values, {});
                QCOMPARE(difference(Numbers(values.data, values.row(1)), wanted, 5e-7,
                                    name == "gelu" ? 5e-7 : 1e-30),
                         "");
            }
        });
    }

    void eachChoiceAgreesWithAutograd_data() {
        QTest::addColumn<QString>("members");
        const auto add = [](const std::string& data, const std::string& model, const std::string& more = "") {
            QTest::newRow((model + more).c_str())
                << QString::fromStdString(cat(data, R"("model": {"kind": )", model, "}", more));
        };
        const auto thawing = [](const char* patterns) {
            return cat(R"(, "groups": [{"name": "a", "match": [)", patterns,
                       R"(], "frozen": 3}, {"name": "b", "match": ["*"]}])");
        };
        const Kind& mlp = planOf(cat(R"("steps": 1, "lr": 1, )", spiralsTask))->task->model.kind();
        const Strings& norms = mlp.findField("norm")->choices;
        for (std::size_t i = 0; const std::string& activation : mlp.findField("activation")->choices) {
            const std::string chosen =
                cat(R"(, "activation": )", jsonLine(activation), R"(, "dropout": )", i < 3 ? 0.2 : 0);
            const std::string norm = R"(, "norm": )" + jsonLine(norms[i % norms.size()]);
            const std::string more = i % 2 == 0 ? "" : R"(, "accumulate": 2)";
            add(images(270), cat(R"("mlp", "hidden": [19, 5])", chosen, norm), more);
            add(images(7), cat(R"("cnn", "channels": [3, 17], "hidden": [5])", chosen, norm), more);
            add(text(),
                cat(R"("transformer", "width": 18, "heads": 2, "norm_first": )",
                    i % 2 == 0 ? "true" : "false", chosen),
                more);
            ++i;
        }
        add(images(8), R"("cnn", "channels": [], "dropout": 0.2)");
        add(images(8), R"("cnn", "channels": [17, 3])");
        add(images(8), R"("mlp", "norm": "layer")", thawing(R"("fc1.*", "ln2.bias")"));
        add(images(8), R"("mlp", "norm": "batch")", thawing(R"("fc1.*", "bn1.*", "bn2.weight")"));
        add(images(8), R"("cnn", "norm": "layer")", thawing(R"("conv1.*")"));
        add(images(8), R"("cnn")", thawing(R"("conv1.*", "bn2.*")"));
        add(text(), R"("transformer", "width": 8)", thawing(R"("bytes.*", "layers.1.*")"));
        add(text(), R"("transformer", "width": 8)", thawing(R"("bytes.*", "places.*", "layers.0.norm1.*")"));
    }

    void eachChoiceAgreesWithAutograd() {
        QFETCH(QString, members);
        const PlanPtr plan = planOf(R"("steps": 6, "lr": 0.05, "momentum": 0.5, )" + members.toStdString());
        const RunRecord wanted = train(plan, {}, byAutograd);
        const auto compare = [&](const RunRecord& got) {
            QCOMPARE(difference(figuresOf(got), figuresOf(wanted), 2e-4, 1e-5), "");
            QCOMPARE(difference(weightsOf(got), weightsOf(wanted), 2e-4, 1e-5), "");
        };
        forEachInstructionSet([&] { compare(train(plan)); });
        if (plan->task->model.kind().name == "mlp") {
            LocalLink link(asOnGpu);
            compare(
                trainTogether({makePlan(withSeed(plan->project, 1)), plan}, link, withEverything()).back());
        }
    }

    void threadsAgreeAndRepeat() {
        for (
            const std::string& task :
            {images(300) +
                 R"("model": {"kind": "mlp", "hidden": [500, 400], "activation": "tanh", "norm": "batch", "dropout": 0.1})",
             images(50) +
                 R"("model": {"kind": "cnn", "channels": [400], "hidden": [], "activation": "silu", "norm": "layer"})",
             text() + R"("model": {"kind": "transformer", "width": 128, "dropout": 0.1})"}) {
            const PlanPtr plan = planOf(R"("steps": 3, "lr": 0.01, )" + task);
            const RunRecord got = train(plan, {}, {"cpu", 3});
            QVERIFY(train(plan, {}, {"cpu", 3}).checkpoint == got.checkpoint);
            QCOMPARE(difference(figuresOf(got), figuresOf(train(plan)), 2e-4, 1e-5), "");
        }
    }

    void aRunThatBlowsUpIsSeenToWithEachActivation() {
        const Kind& mlp = planOf(cat(R"("steps": 1, "lr": 1, )", spiralsTask))->task->model.kind();
        for (const std::string& activation : mlp.findField("activation")->choices) {
            const PlanPtr plan =
                planOf(cat(R"("steps": 20, "lr": 1e30, "weight_decay": 1, )", images(8),
                           R"("model": {"kind": "mlp", "activation": )", jsonLine(activation), "}"));
            const RunRecord got = train(plan);
            QVERIFY2(got.status == RunStatus::Diverged, activation.c_str());
            QCOMPARE(got.steps(), train(plan, {}, byAutograd).steps());
        }
    }
};

LRLAB_SUITE(LayersTest)
#include "layers_test.moc"
