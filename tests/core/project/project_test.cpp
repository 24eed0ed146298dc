#include "core/project/edits.h"
#include "core/project/group_edits.h"
#include "core/project/project_file.h"
#include "core/project/regrouping.h"
#include "core/project/splits.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

std::string groupsText(const Project& project) {
    Strings groups;
    for (const GroupPlan& group : std::vector(makePlan(project)->groups)) {
        groups.push_back(cat(group.name, ":", group.parameters.size()));
    }
    return join(groups, " ");
}

} // namespace

class ProjectTest : public QObject {
    Q_OBJECT
private slots:
    void examplesSurviveSaving() {
        const QFileInfoList examples = QDir("resources/examples").entryInfoList(QDir::Files);
        QVERIFY(!examples.isEmpty());
        for (const QFileInfo& example : examples) {
            const std::string text = contentsOf(example.filePath()).toStdString();
            const Project project = makePlan(parseProject(text).project)->project;
            QVERIFY(parseProject(projectText(project)).project == project);
        }
    }

    void filesAsPeopleSaveThemReadAlike() {
        const QString clean =
            R"({"lrlab": 1, "steps": 100, "lr": 0.001, "groups": [{"name": "tête", "match": ["*"]}]})";
        const Project wanted = parseProject(clean.toStdString()).project;
        const std::string utf16 =
            "\xFF\xFE" + std::string(reinterpret_cast<const char*>(clean.utf16()), clean.size() * 2);
        const std::string commented =
            "\xEF\xBB\xBF// mine\r\n" + QString(clean).replace("100,", "1e2, /* short */\r\n").toStdString();
        QVERIFY(parseProject(utf16).project == wanted);
        QVERIFY(parseProject(commented).project == wanted);
        QVERIFY(parseProject(commented).hasComments);
        QVERIFY(!parseProject(utf16).hasComments);
    }

    void mistakesAreNamed_data() {
        QTest::addColumn<QString>("members");
        QTest::addColumn<QString>("message");
        const auto row = [](const QString& members, const char* message) {
            QTest::newRow(message) << members << message;
        };
        const QString base = R"("steps": 9, "lr": 0.1, )";
        const QString task = base + spiralsTask;
        row(R"("steps": 9)", "lr: missing");
        row(R"("steps": 9, "lr": -1, "groups": [{"name": "a", "match": ["*"], "lr": 1}])",
            "lr: expected a number of at least 0, got -1");
        row(R"("lr": 1)", "steps: missing; give steps or epochs");
        row(base + R"("epochs": 1)", "give steps or epochs, not both");
        row(R"("steps": 2.5, "lr": 1)", "steps: expected a whole number from 1 to 100,000,000, got 2.5");
        row(R"("steps": 9, "lr": "0.1")", R"(got the text "0.1")");
        row(R"("epochs": 2, "lr": 1)", "give data or steps_per_epoch");
        row(base + R"("lr": 0.2)", "lr: the key appears twice");
        row(base + "\n", "line 2: JSON allows no comma before }");
        row(base + R"("seed": 1e999)", "overflow");
        row(base + R"("optimizer": {"kind": "AdamW"})",
            R"(optimizer.kind: unknown kind "AdamW"; did you mean "adamw"?)");
        row(base + R"("optimizer": {"kind": "sgd", "nesterov": true, "dampening": 0.5})",
            "optimizer.dampening: expected 0");
        row(base + R"("momentum": 1)",
            "momentum: expected a number of at least 0 and below 1, got 1 at step 0");
        row(base + R"("weight_decay": {"kind": "mirror"})", "weight_decay.kind: mirror follows the rate");
        row(R"("steps": 9, "lr": {"kind": "range", "scale": "lgo"})",
            R"(lr.scale: unknown choice "lgo"; did you mean "log"?)");
        row(R"("steps": 9, "lr": {"kind": "range", "every": "1%"})", "lr.every: expected at least 1 step");
        row(R"("steps": 9, "lr": {"kind": "list", "values": []})", "lr.values: expected at least 1 number");
        row(R"("steps": 9, "lr": {"kind": "list", "values": [1, null]})",
            "lr.values[1]: expected a number, got null");
        row(base + R"("model": {"kind": "mlp"})", "data: missing");
        row(base + R"("data": {"source": "spirals"}, "model": {"kind": "cnn"})", "a cnn needs images");
        row(base + R"("data": {"source": "spirals"}, "model": {"kind": "mlp", "hidden": [8, 0]})",
            "model.hidden[1]");
        row(base + R"("data": {"source": "fashion-mnist", "path": "/nowhere"})",
            "data.path: expected a folder with");
        row(base + R"("groups": [{"name": "a", "match": ["*"], "frozen": "yes"}])",
            "groups[0].frozen: expected true, false");
        row(task + R"(, "groups": [{"name": "a", "match": ["fc1.*"]}])", "fc2.weight is in no group");
        row(task + R"(, "groups": [{"name": "a", "match": ["*"]}, {"name": "b", "match": ["fc1.*"]}])",
            R"(group "b" gets no parameter)");
    }

    void mistakesAreNamed() {
        QFETCH(QString, members);
        QFETCH(QString, message);
        VERIFY_CONTAINS(refusalOf([&] { planOf(members.toStdString()); }), message);
    }

    void anEmptyFileIsCalledEmpty() {
        QCOMPARE(refusalOf([] { parseProject("\xEF\xBB\xBF \r\n"); }), "the file is empty");
    }

    void surprisesGetNotices() {
        const PlanPtr plan = planOf(R"("steps": 9, "lr": 0.1, "beta2": 0.9, "momentum": {"kind": "mirror"})");
        QCOMPARE(plan->notices,
                 (Strings{"momentum: a constant rate has no cycle to mirror, so momentum holds 0.95",
                          "beta2: ignored for sgd, which has no beta2"}));
    }

    void relativePathsFollowASaveElsewhere() {
        const Scratch scratch;
        const QString first = scratch.write(
            "a/p.json",
            projectOf(
                R"("steps": 1, "lr": 1, "data": {"source": "spirals"}, "model": {"kind": "mlp", "weights": "w.st"})")
                .c_str());
        const std::string second = scratch.write("b/c/p.json", "").toStdString();
        writeProject(readProject(first.toStdString()).project, second);
        QCOMPARE(readProject(second).project.model->text("weights"), "../../a/w.st");
    }

    void groupsSplitAndMerge() {
        const PlanPtr whole = planOf(cat(R"("steps": 9, "lr": 0.1, )", spiralsTask));
        const PlanPtr layers = makePlan(splitByLayer(*whole));
        QCOMPARE(groupsText(layers->project), "fc1:2 fc2:2 fc3:2");
        QCOMPARE(groupsText(splitBodyAndHead(*whole)), "body:4 head:2");
        QCOMPARE(groupsText(addGroup(*whole, 0)), "fc1:2 rest:4");
        QCOMPARE(groupsText(addGroup(*layers, 1)), "fc1:2 fc2.weight:1 fc2:1 fc3:2");
        QCOMPARE(groupsText(removeGroups(*layers, {2})), "fc1:2 fc2:4");
        QCOMPARE(groupsText(withPatterns(*whole, 0, {"*.bias"})), "all:3 rest:3");
        QCOMPARE(groupsText(withPatterns(*layers, 2, {"fc2.*", "fc3.*"})), "fc1:2 fc3:4");
        VERIFY_CONTAINS(refusalOf([&] { withPatterns(*layers, 0, {"fc9.*"}); }), "fits no parameter");
    }

    void groupsFollowAnotherModel() {
        const PlanPtr layers = makePlan(splitByLayer(*makePlan(starterProject())));
        QCOMPARE(groupsText(withModel(*layers, layers->project.model->with("hidden", Numbers{8}))),
                 "fc1:2 fc2:2");
        QCOMPARE(groupsText(withModel(*layers, Spec(findKind(modelKinds(), "cnn")))), "fc1:2 fc2:2 rest:6");
        const PlanPtr surface = makePlan(withModel(*layers, Spec(findKind(modelKinds(), "surface"))));
        QCOMPARE(groupsText(surface->project), "all:2");
        QCOMPARE(surface->timeline.steps, 937);
    }

    void aNewPeakKeepsTheRatiosBetweenGroups() {
        const PlanPtr before =
            makePlan(readProject("resources/examples/fashion-mnist-layer-groups.json").project);
        const PlanPtr after = makePlan(withDesignPeak(*before, 0.006));
        QCOMPARE(designPeak(*after), 0.006);
        QCOMPARE(after->peakRate(0), 0.0006);
        QCOMPARE(after->peakRate(1), 0.1);
    }
};

LRLAB_SUITE(ProjectTest)
#include "project_test.moc"
