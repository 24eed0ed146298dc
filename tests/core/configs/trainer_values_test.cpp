#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "tests/core/configs/rewriting.h"

#include <QJsonArray>

using namespace lrlab;
using namespace lrlab::test;

/// The curves that each trainer's own code gave.
class TrainerValuesTest : public QObject {
    Q_OBJECT

    static void checkRecording() {
        QFETCH(QJsonObject, reference);
        const std::string text = reference["text"].toString().toStdString();
        ImportOptions options;
        if (reference.contains("steps_per_epoch")) {
            options.stepsPerEpoch = reference["steps_per_epoch"].toInteger();
        }
        for (const QJsonObject answers = reference["answers"].toObject();
             const QString& name : answers.keys()) {
            options.answers[name.toStdString()] = answers[name].toString().toStdString();
        }
        const PlanPtr plan = importedPlan(text, options);
        QCOMPARE(plan->project.config.value().format, reference["format"].toString().toStdString());
        for (const Channel channel : allChannels) {
            if (const QJsonValue applied = reference.value(channelName(channel)); applied.isArray()) {
                QCOMPARE(difference(valuesOf(*plan, channel), numbersOf(applied), 1e-11, 1e-17), "");
            }
        }
        if (reference.contains("last_group_lr")) {
            QCOMPARE(difference(valuesOf(*plan, Channel::Lr, plan->groups.size() - 1),
                                numbersOf(reference["last_group_lr"]), 1e-11),
                     "");
        }
        QCOMPARE(writtenInto(text, *plan).bytes, text);
        // A floor among the arguments of a class is not written.
        if (text.find("eta_min") == std::string::npos) {
            checkRaisedPeak(text, *plan);
        }
    }

    /// That is what the one handle of any curve does.
    static void checkRaisedPeak(const std::string& text, const Plan& plan) {
        Project raised = plan.project;
        raised.curves[Channel::Lr] = scaledCurve(*raised.curves[Channel::Lr], 2, 3);
        for (Group& group : raised.groups) {
            if (std::optional<Spec>& own = group.curves[Channel::Lr]) {
                own = scaledCurve(*own, 2, 3);
            }
        }
        const PlanPtr design = makePlan(raised);
        const ConfigExport made = writtenInto(text, *design);
        QVERIFY2(made.isExact(), (made.rewrite.gaps.rate.words() + "\n" + made.bytes).c_str());
        QCOMPARE(difference(valuesOf(*made.rewrite.applied), valuesOf(*design), 1e-9, 1e-16), "");
    }

private slots:
    void axolotl_data() { addCases("configs/axolotl"); }
    void axolotl() { checkRecording(); }
    void llamaFactory_data() { addCases("configs/llama_factory"); }
    void llamaFactory() { checkRecording(); }
    void timm_data() { addCases("configs/timm"); }
    void timm() { checkRecording(); }
    void ultralytics_data() { addCases("configs/ultralytics"); }
    void ultralytics() { checkRecording(); }
    void olderUltralytics_data() { addCases("configs/ultralytics_8.3"); }
    void olderUltralytics() { checkRecording(); }
    void torchtitan_data() { addCases("configs/torchtitan"); }
    void torchtitan() { checkRecording(); }
    void megatron_data() { addCases("configs/megatron"); }
    void megatron() { checkRecording(); }
    void kohya_data() { addCases("configs/kohya"); }
    void kohya() { checkRecording(); }
};

LRLAB_SUITE(TrainerValuesTest)
#include "trainer_values_test.moc"
