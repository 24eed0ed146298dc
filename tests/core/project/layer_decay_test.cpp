#include "core/experiments/sweep_plans.h"
#include "core/models/blocks.h"
#include "core/project/edits.h"
#include "core/project/group_edits.h"
#include "core/project/project_file.h"
#include "core/project/regrouping.h"
#include "core/project/splits.h"
#include "core/project/variables.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

/// A module whose name has `norm` in it gets a vector, and any other a matrix.
QString blocksOfModules(const char* modules) {
    std::vector<TensorInfo> parameters;
    for (const std::string& module : split(modules, " ")) {
        parameters.push_back(
            {module + ".weight", module.find("norm") == std::string::npos ? Shape{2, 2} : Shape{2}});
    }
    Strings blocks;
    for (const ModelBlock& block : blocksOf(parameters)) {
        blocks.push_back(cat(block.name, ":", block.parameters.size()));
    }
    return join(blocks, " ").c_str();
}

PlanPtr decayedCnn(const std::string& more = "") {
    return planOf(R"("steps": 10, "lr": 0.8, "layer_decay": 0.5, "data": {"source": "fashion-mnist"}, )" +
                  more + R"("model": {"kind": "cnn", "channels": [4, 8], "hidden": [16], "norm": "batch"})");
}

QString peaksText(const Plan& plan) {
    Strings peaks;
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        peaks.push_back(cat(plan.groups[i].name, " ", brief(plan.peakRate(i), 9)));
    }
    return join(peaks, ", ").c_str();
}

} // namespace

/// tests/targets/timm_layer_decay_test.py holds real models to timm's own depths.
class LayerDecayTest : public QObject {
    Q_OBJECT
private slots:
    void blocksAreFoundFromNames_data() {
        QTest::addColumn<QByteArray>("modules");
        QTest::addColumn<QString>("blocks");
        const auto row = [](const char* name, const char* modules, const char* blocks) {
            QTest::newRow(name) << QByteArray(modules) << blocks;
        };
        row("encoder",
            "m.embeddings.word m.embeddings.norm m.enc.layer.0.attn.q m.enc.layer.0.out m.enc.layer.1.attn.q "
            "m.enc.layer.1.out m.pooler.dense classifier",
            "embeddings:2 layer.0:2 layer.1:2 head:2");
        row("final norm, no head", "t.wte t.h.0.attn t.h.1.attn t.norm", "embeddings:1 h.0:1 h.1:2");
        row("stages", "conv1 norm1 layer1.0.conv1 layer1.1.conv1 layer2.0.conv1 layer2.0.downsample.0 fc",
            "stem:2 layer1.0:1 layer1.1:1 layer2.0:2 head:1");
        row("numbered parts of a block",
            "block.0.layer.0.attn.q block.0.layer.1.mlp.in block.1.layer.0.attn.q block.1.layer.1.mlp.in",
            "block.0:2 block.1:2");
        row("experts",
            "layers.0.attn layers.0.mlp.experts.0.up layers.0.mlp.experts.1.up layers.1.attn "
            "layers.1.mlp.experts.0.up layers.1.mlp.experts.1.up",
            "layers.0:3 layers.1:3");
        row("a backbone in a Sequential", "0.body.embed 0.body.layer.0.q 0.body.layer.1.q 1",
            "embeddings:1 layer.0:1 layer.1:1 head:1");
        row("a norm in the head", "blocks.0.q blocks.1.q head.norm head.fc", "blocks.0:1 blocks.1:1 head:2");
        row("no blocks", "fc1 norm1 fc2 norm2 fc3", "fc1:2 fc2:2 fc3:1");
    }
    void blocksAreFoundFromNames() {
        QFETCH(QByteArray, modules);
        QFETCH(QString, blocks);
        QCOMPARE(blocksOfModules(modules), blocks);
    }

    void aFactorAloneSplitsTheModelAndSurvivesSaving() {
        const PlanPtr plan = decayedCnn();
        QCOMPARE(peaksText(*plan), "conv1 0.1, conv2 0.2, fc1 0.4, fc2 0.8");
        QCOMPARE(plan->groups[0].match, (Strings{"conv1.*", "bn1.*"}));
        QVERIFY(parseProject(projectText(plan->project)).project == plan->project);
        VERIFY_CONTAINS(refusalOf([] { planOf(R"("steps": 1, "lr": 1, "layer_decay": 0.8)"); }),
                        "layer_decay: needs a model");
        VERIFY_CONTAINS(refusalOf([] { planOf(R"("steps": 1, "lr": 1, "layer_decay": 1.5)"); }),
                        "layer_decay: expected");
    }

    void groupsThatCrossBlocksKeepTheirOwnSettings() {
        const PlanPtr plan = decayedCnn(
            R"("groups": [{"name": "slow", "match": ["fc*.bias"], "lr_scale": 0.1}, {"name": "rest", "match": ["*"]}], )");
        QCOMPARE(peaksText(*plan),
                 "conv1 0.1, conv2 0.2, fc1 rest 0.4, fc1 slow 0.04, fc2 rest 0.8, fc2 slow 0.08");
        QVERIFY(splitByBlock(*plan) == plan->project);
    }

    void itIsAVariableAndOtherEditsLeaveItWhole() {
        const PlanPtr plan = decayedCnn();
        QCOMPARE(peaksText(*makePlan(findVariable(*plan, "layer_decay").set(*plan, 0.1))),
                 "conv1 8e-4, conv2 8e-3, fc1 0.08, fc2 0.8");
        QCOMPARE(peaksText(*makePlan(withGroupPeaks(*plan, {{1, 0.3}}))),
                 "conv1 0.1, conv2 0.3, fc1 0.4, fc2 0.8");
        QCOMPARE(peaksText(*makePlan(withOwnCurve(*plan, {0}, Channel::Lr, true))), peaksText(*plan));
        const PlanPtr sweep = sweepPlan(*plan, {});
        QCOMPARE(sweep->peakRate(0) / sweep->peakRate(3), 0.125);
        QCOMPARE(peaksText(*makePlan(mergeGroups(*plan, {0, 1, 2, 3}))), "all 0.8");
        QCOMPARE(peaksText(*makePlan(splitBodyAndHead(*plan))), "body 0.8, head 0.8");
    }

    void anotherModelGetsItsOwnDepths() {
        const PlanPtr plan = decayedCnn();
        const PlanPtr deeper =
            makePlan(withModel(*plan, plan->project.model->with("hidden", Numbers{16, 16})));
        QCOMPARE(peaksText(*deeper), "conv1 0.05, conv2 0.1, fc1 0.2, fc2 0.4, fc3 0.8");
    }
};

LRLAB_SUITE(LayerDecayTest)
#include "layer_decay_test.moc"
