#include "core/analysis/smoothing.h"
#include "core/formula/operations.h"
#include "core/landscape/race.h"
#include "core/project/project_file.h"
#include "core/project/resizing.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

PlanPtr onSurface(const std::string& fields, const std::string& more = "") {
    return planOf(cat(R"("model": {"kind": "surface", )", fields, R"(}, "steps": 100, "lr": 0.01)", more));
}

const std::string threeRacers =
    R"(, "race": [{"name": "Mine", "lead": true}, {"lr": 0.1, "momentum": 0.9}, )"
    R"({"optimizer": {"kind": "adam"}, "lr": {"kind": "cosine", "peak": 1, "warmup": 80}}])";

} // namespace

class RaceTest : public QObject {
    Q_OBJECT

private slots:
    void derivativesAgreeWithDifferences() {
        Strings formulas{"x + y - x*y + x/y", "x^y + (-x)^3", "x < y ? x*x*y : y", "-x*y"};
        for (const Operation& function : std::span(formula::functions).subspan(1)) {
            formulas.push_back(
                cat(function.name, function.arguments == 1 ? "(x*y*y - x/9)" : "(x*y*3, x*x/y)"));
        }
        for (const std::string& text : formulas) {
            const Expression expression = parseFormula(text, {"x", "y"});
            const auto at = [&](double dx, double dy) {
                return differentiate(expression, Numbers{0.6 + dx, 0.8 + dy});
            };
            constexpr double h = 1e-6;
            const Vector2 byX = at(h, 0).gradient.sub(at(-h, 0).gradient).mul(0.5 / h);
            const Vector2 byY = at(0, h).gradient.sub(at(0, -h).gradient).mul(0.5 / h);
            const Jet jet = at(0, 0);
            const QString wrong = difference(
                {jet.value, jet.gradient.x, jet.gradient.y, jet.xx, jet.xy, jet.xy, jet.yy},
                {expression.evaluate(Numbers{0.6, 0.8}), (at(h, 0).value - at(-h, 0).value) / (2 * h),
                 (at(0, h).value - at(0, -h).value) / (2 * h), byX.x, byX.y, byY.x, byY.y},
                1e-6, 1e-8);
            QVERIFY2(wrong.isEmpty(), qPrintable(text.c_str() + wrong));
        }
    }

    void powersAndCuspsAtZeroStayFinite() {
        const Jet square = Surface(*onSurface(R"j("formula": "x^2 + y^1")j")->project.model).jetAt({});
        QCOMPARE((Numbers{square.gradient.x, square.gradient.y, square.xx, square.yy}),
                 (Numbers{0, 1, 2, 0}));
        QVERIFY(
            !tracePath(*onSurface(R"j("formula": "sqrt(abs(x)) + sqrt(y)^4", "start": [0, 0])j")).diverged());
        QVERIFY(tracePath(*onSurface(R"j("formula": "log(x)", "start": [0.1, 0])j")).diverged());
    }

    void eachFunctionHasItsMinimaAndARace() {
        for (const SurfaceFunction& function : surfaceFunctions()) {
            const Spec model = withFunction(Spec(surfaceKind()), &function);
            for (const Vector2 minimum : function.minima) {
                const Jet jet = Surface(model).jetAt(minimum);
                QVERIFY2(std::abs(jet.value) < 1e-9 && jet.gradient.length() < 1e-3 && jet.xx > 0 &&
                             jet.xx * jet.yy > jet.xy * jet.xy,
                         function.name);
            }
            const Spec typed = withFunction(model, nullptr);
            QCOMPARE(Surface(typed).valueAt(Surface(typed).start()), Surface(model).valueAt(function.start));
            const Project race = starterRace(model);
            for (std::size_t racer = 0; racer < 3; ++racer) {
                const Path path = tracePath(*makePlan(racerProject(race, racer)));
                QVERIFY2(path.loss.back() < (racer == 0 ? 0.9 : 0.7) * path.loss.front() &&
                             function.view.holds(path.points.back()),
                         function.name);
            }
        }
    }

    void noiseIsSeededAndOfItsSize() {
        const Surface surface(*onSurface(R"("noise": 3)")->project.model);
        Numbers squares;
        for (Step step = 0; step < 4000; ++step) {
            squares.push_back(std::pow(surface.noiseAt(0, step, 4).length(), 2) / 2);
        }
        QVERIFY(std::abs(std::sqrt(mean(squares)) - 1.5) < 0.05);
        QVERIFY(surface.noiseAt(0, 7, 1) != surface.noiseAt(1, 7, 1));
    }

    void theLeadIsTheDesign() {
        const Project first = onSurface(R"("name": "bowl")", threeRacers)->project;
        const Project third = withLead(first, 2);
        QCOMPARE(third.optimizers.front().kind().name, "adam");
        QCOMPARE((Strings{racerName(third, 0), racerName(third, 1), racerName(third, 2)}),
                 (Strings{"Mine", "SGD + momentum", "Adam"}));
        QCOMPARE(racerName(withRacer(third, recipeOf(third)), 3), "Adam (2)");
        QVERIFY(withLead(third, 0) == first);
        QVERIFY(parseProject(projectText(third)).project == third);
        QVERIFY(recipeOf(withoutRacer(third, 2)) == first.race[1].recipe);
        QVERIFY(projectText(racerProject(third, 1)).find("race") == std::string::npos);
    }

    void racersKeepTheirShapeInAShorterRun() {
        const PlanPtr plan = onSurface(R"("name": "bowl")", threeRacers);
        Project shorter = plan->project;
        shorter.length = Duration::ofSteps(50);
        QCOMPARE(makePlan(racerProject(keepingShape(*plan, shorter), 2))->rate(0).curve.highestStep(), 40);
    }

    void refusals_data() {
        QTest::addColumn<QString>("fields");
        QTest::addColumn<QString>("more");
        QTest::addColumn<QString>("message");
        const QString bowl = R"("name": "bowl")";
        QTest::newRow("name") << R"("name": "beal")" << "" << "beale";
        QTest::newRow("both") << bowl + R"(, "formula": "x")" << ""
                              << "model.formula: give a name or a formula";
        QTest::newRow("variable") << R"("formula": "x + z")" << "" << "model.formula: at character 5";
        QTest::newRow("condition") << R"("condition": 5)" << "" << "model.condition: only the bowl";
        QTest::newRow("two leads") << bowl << R"(, "race": [{"lead": true}, {"lead": true}])"
                                   << "race[1].lead";
        QTest::newRow("a lead's rate") << bowl << R"(, "race": [{"lead": true, "lr": 1}])" << "race[0]";
        QTest::newRow("a racer's curve")
            << bowl << R"(, "race": [{"lr": {"kind": "cosine"}}])" << "race[0].lr.peak";
    }

    void refusals() {
        QFETCH(QString, fields);
        QFETCH(QString, more);
        QFETCH(QString, message);
        VERIFY_CONTAINS(refusalOf([&] { onSurface(fields.toStdString(), more.toStdString()); }), message);
    }
};

LRLAB_SUITE(RaceTest)
#include "race_test.moc"
