#include "core/analysis/group_health.h"
#include "core/project/differences.h"
#include "core/results/quantities.h"
#include "core/store/report_table.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

ResultPtr finished(const std::map<std::string, double>& values, RunStatus status = RunStatus::Finished) {
    const auto result = std::make_shared<RunResult>();
    for (const auto& [name, value] : values) {
        result->add(name, 0, value);
    }
    result->status = status;
    return result;
}

std::vector<ReportedRun> twoDesigns(const std::string& firstName) {
    const auto seed = [](double loss, double error) {
        return finished(
            {{"loss", 1}, {"val_loss", loss}, {"val_rmse", error}, {"val_accuracy", std::nan("")}});
    };
    return {
        {firstName,
         {seed(0.25, 100), seed(0.5, 110), seed(0.75, 120), finished({{"loss", 9}}, RunStatus::Diverged)}},
        {"Cosine", {seed(0.125, 90)}}};
}

} // namespace

class ReportTest : public QObject {
    Q_OBJECT
private slots:
    void aTableHasMeansAndDeviationsInEachFormat() {
        QCOMPARE(reportTable(twoDesigns("One"), ReportFormat::Csv).c_str(),
                 "name,seeds,diverged,val_loss_mean,val_loss_sd,val_rmse_mean,val_rmse_sd,train_loss_mean,"
                 "train_loss_sd\n"
                 "One,3,1,0.5,0.25,110,10,1,0\nCosine,1,0,0.125,,90,,1,\n");
        QCOMPARE(reportTable(twoDesigns("One"), ReportFormat::Markdown).c_str(),
                 "| Run | Seeds | Validation loss | RMSE | Training loss |\n|---|---:|---:|---:|---:|\n"
                 "| One | 3 (1 diverged) | 0.500 ± 0.250 | 110.0 ± 10.0 | 1.00 ± 0.00 |\n| Cosine | 1 | "
                 "0.125 | 90.0 | 1.00 |\n");
        const QString latex = reportTable(twoDesigns("One"), ReportFormat::Latex).c_str();
        QVERIFY(latex.startsWith("\\begin{tabular}{lrrrr}\n") && latex.endsWith("\\hline\n\\end{tabular}\n"));
        VERIFY_CONTAINS(
            latex, "One & 3 (1 diverged) & 0.500 $\\pm$ 0.250 & 110.0 $\\pm$ 10.0 & 1.00 $\\pm$ 0.00 \\\\\n");
    }

    void aNameStaysText() {
        const std::vector<ReportedRun> runs = twoDesigns("=a|b_c, 5% \\input{x}\n<i>");
        VERIFY_CONTAINS(reportTable(runs, ReportFormat::Csv).c_str(), "\n\"'=a|b_c, 5% \\input{x}\n<i>\",3,");
        VERIFY_CONTAINS(reportTable(runs, ReportFormat::Markdown).c_str(),
                        R"(| =a\|b\_c, 5% \\input{x} \<i\> |)");
        VERIFY_CONTAINS(reportTable(runs, ReportFormat::Latex).c_str(),
                        R"(=a\textbar{}b\_c, 5\% \textbackslash{}input\{x\} \textless{}i\textgreater{} &)");
    }

    void everySeriesWithANumberIsAQuantity() {
        Strings names;
        for (const Quantity& quantity : quantitiesOf({finished({{"loss", 1},
                                                                {"val_accuracy", std::nan("")},
                                                                {"val_r2", 0.5},
                                                                {"val_rmse", 2},
                                                                {"kl", 1},
                                                                {"val_kl", 1},
                                                                {"grad_norm/all", 1}})})) {
            names.push_back(quantity.name + (quantity.isUsual ? "!" : ""));
        }
        QCOMPARE(names, (Strings{"RMSE!", "R²", "kl!"}));
    }

    void differencesShowMomentumThatHeldStill() {
        const auto under = [](const char* kind) {
            return planOf(cat(R"("steps": 100, "momentum": {"kind": "mirror"}, "lr": {"peak": 0.1, "kind": )",
                              quote(kind), "}"));
        };
        const std::vector<Difference> found =
            differencesOf({under("one_cycle").get(), under("cosine").get()});
        const auto momentum = std::ranges::find(found, "momentum as applied", &Difference::setting);
        QVERIFY(momentum != found.end());
        QCOMPARE(momentum->values, (Strings{"0.95 → 0.85 → 0.95", "0.95"}));
        const std::vector<Difference> plain =
            differencesOf({planOf(R"("steps": 9, "lr": 1)").get(), planOf(R"("steps": 9, "lr": 2)").get()});
        QCOMPARE(plain.size(), 1U);
    }

    void starvedNeedsEnoughSamplesAtARate() {
        const auto verdict = [](const std::string& rate, Step samples, double ratio,
                                const char* weights = "") {
            RunResult result;
            result.plan = planOf(cat(R"("steps": 40, "data": {"source": "spirals"}, "model": {"kind": "mlp")",
                                     weights, R"(}, "lr": )", rate));
            for (Step step = 0; step < samples; ++step) {
                result.add("update_ratio/all", step,
                           *result.plan->value(0, Channel::Lr, step) > 0 ? ratio : 0);
            }
            return healthOf(result, 0).value().verdict;
        };
        QCOMPARE(verdict("0.1", 40, 1e-4), Health::Starved);
        QCOMPARE(verdict("0.1", 4, 1e-4), Health::Fine);
        QCOMPARE(verdict(R"({"kind": "formula", "expr": "t < 28 ? 0 : 0.1"})", 40, 1e-2), Health::Fine);
        QCOMPARE(verdict("0.1", 40, 1e-4, R"(, "weights": "trained.safetensors")"), Health::Fine);
        QCOMPARE(verdict("0.1", 40, 1e-8, R"(, "weights": "trained.safetensors")"), Health::Starved);
    }
};

LRLAB_SUITE(ReportTest)
#include "report_test.moc"
