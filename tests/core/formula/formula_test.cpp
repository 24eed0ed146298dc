#include "core/formula/expression.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class FormulaTest : public QObject {
    Q_OBJECT
private slots:
    void itReadsAsArithmeticDoes() {
        for (const auto& [text, value] :
             std::vector<std::pair<std::string, double>>{{"1 + 2 * t - T / 5", 5},
                                                         {"-t^2", -9},
                                                         {"2^t^2", 512},
                                                         {"2 ** -t", 0.125},
                                                         {"T - t - 1", 6},
                                                         {"t < 2 ? 1 : t < 4 ? 2 : 3", 2},
                                                         {"(t >= 3) + (t != 3 || T == 10) + (t > 1 && 0)", 2},
                                                         {"min(T, t, 7) + max(1, 2)", 5},
                                                         {"mod(-1, t) + floor(2.5) + round(2.5)", 6},
                                                         {"cos(pi) * log(exp(2))", -2},
                                                         {"min(1, 1 / (t - 3))", 1},
                                                         {".5e1", 5}}) {
            QCOMPARE(parseFormula(text, {"t", "T"}).evaluate(std::array{3.0, 10.0}), value);
        }
    }

    void anErrorNamesItsCause() {
        for (const auto& [text, cause] : std::vector<std::pair<std::string, const char*>>{
                 {"0.1 * epoch", "at character 7: unknown name \"epoch\""},
                 {"cso(t)", "did you mean \"cos\"?"},
                 {"(1 + t", "not closed"},
                 {"t +", "ends where"},
                 {"t = 1", "use =="},
                 {"2 < t <= 4", "do not chain"},
                 {"0,5 * t", "decimals take a point"},
                 {"t ? 1", "has no :"},
                 {"1 $ 2", "character 3"},
                 {"\"t\"", "character 1"},
                 {" ", "got 0"},
                 {"pow(1)", "too few"},
                 {std::string(4097, '1'), "4096"}}) {
            VERIFY_CONTAINS(refusalOf([&text = text] { parseFormula(text, {"t", "T"}); }), cause);
        }
    }

    void everyStepThatIsUsedIsChecked() {
        const auto refusal = [](const std::string& curve) {
            return refusalOf([&] { planOf(R"("steps": 300000, "lr": {"kind": "formula", )" + curve + "}"); });
        };
        VERIFY_CONTAINS(refusal(R"("expr": "t == 123457 ? -1 : 1")"), "got -1 at step 123457");
        QCOMPARE(refusal(R"("expr": "t == 123457 ? -1 : 1", "every": 2)"), "(accepted)");
        QCOMPARE(planOf(R"("steps": 300000, "lr": {"kind": "formula", "expr": "t == 123457 ? 9 : 1"})")
                     ->peakRate(0),
                 9.0);
    }
};

LRLAB_SUITE(FormulaTest)
#include "formula_test.moc"
