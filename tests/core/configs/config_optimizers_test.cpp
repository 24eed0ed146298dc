#include "tests/core/configs/rewriting.h"

#include <QRegularExpression>

using namespace lrlab;
using namespace lrlab::test;

namespace config_optimizers {

const std::string kohya = "network_dim = 4\nlearning_rate = 1.0\n";
const std::string trainer = "lr_scheduler_type: constant\nlearning_rate: 0.1\nmax_steps: 100\n";
const std::string timm = "sched: cosine\nepochs: 10\nwarmup_epochs: 0\nlr: 0.1\nlr_base_size: 256\n";
const ImportOptions tenAnEpoch{.stepsPerEpoch = 10};

/// Its optimizer with the options that it gives, and then its momentum.
std::string optimizerIn(const std::string& config) {
    const PlanPtr plan = importedPlan(config, tenAnEpoch);
    return cat(jsonLine(parseJson(projectText(plan->project)).at("optimizer")), " ",
               *plan->value(0, Channel::Momentum, 0));
}

} // namespace config_optimizers

/// The optimizers that trainers take from other packages than PyTorch.
class ConfigOptimizersTest : public QObject {
    Q_OBJECT

private slots:
    void theyAreReadAsTheTrainerBuildsThem() {
        using namespace config_optimizers;
        for (const auto& [config, wanted] : Sayings{
                 {kohya + "optimizer_type = 'Prodigy'\noptimizer_args = ['decouple=False', 'd_coef=2', "
                          "'betas=0.8,0.99', 'beta3=None']",
                  R"({"kind":"prodigy","d_coef":2.0,"decoupled":false} 0.8)"},
                 {kohya + "optimizer_type = 'Adafactor'", R"({"kind":"adafactor","relative_step":true} 0)"},
                 {kohya + "optimizer_type = 'Adafactor'\noptimizer_args = ['relative_step=False', "
                          "'eps=(1e-20,0.01)', 'beta1=0.5']",
                  R"({"kind":"adafactor","relative_step":false,"eps":1e-20,"eps_scale":0.01} 0.5)"},
                 {kohya + "optimizer_type = 'AdamWScheduleFree'\noptimizer_args = ['warmup_steps=7']",
                  R"({"kind":"schedule_free_adamw","warmup_steps":7} 0.9)"},
                 {trainer + "optim: adafactor", R"({"kind":"adafactor","scale_parameter":false} 0)"},
                 {trainer + "optim: schedule_free_sgd\nwarmup_steps: 9\nadam_beta1: 0.5\noptim_args: r=1",
                  R"({"kind":"schedule_free_sgd","warmup_steps":9,"r":1.0} 0.9)"},
                 {trainer + "optim: ademamix\noptim_args: alpha=8, beta1=0.7, t_alpha=50, t_beta3=50",
                  R"({"kind":"ademamix","alpha":8.0,"t_alpha_beta3":50} 0.7)"},
                 {timm + "opt: lambc", R"({"kind":"lamb","trust_clip":true} 0.9)"},
                 {timm + "opt: cadamw", R"({"kind":"adamw","cautious":true} 0.9)"}}) {
            QCOMPARE(QString::fromStdString(optimizerIn(config)), QString(wanted));
            QVERIFY2(!importNotices(config, tenAnEpoch).contains("stands in"), config.c_str());
            QCOMPARE(editedConfig(config, "", tenAnEpoch), config);
        }
        QCOMPARE(importedPlan(timm + "model_ema: true", tenAnEpoch)->project.settings.number("ema"), 0.9998);
        VERIFY_CONTAINS(importNotices(kohya + "optimizer_type = 'DAdaptAdam'"), "prodigy stands in");
    }

    void theyAreWrittenAndReplaced() {
        using namespace config_optimizers;
        const auto written = [](const std::string& config, const char* fields) {
            return QString::fromStdString(editedConfig(config, fields, tenAnEpoch));
        };
        const std::string prodigy =
            kohya + "optimizer_type = 'Prodigy'\noptimizer_args = ['d_coef=2', 'slice_p=11']\n";
        QCOMPARE(written(prodigy, R"("optimizer": {"kind": "prodigy", "d_coef": 3})"),
                 QString::fromStdString(prodigy).replace("d_coef=2", "d_coef=3.0"));
        QVERIFY(!written(prodigy, R"("optimizer": {"kind": "prodigy"})").contains("d_coef=2"));
        QVERIFY(!written(prodigy, R"("optimizer": {"kind": "adamw"})")
                     .contains(QRegularExpression("Prodigy|d_coef")));
        VERIFY_CONTAINS(written(prodigy, R"("optimizer": {"kind": "adafactor"})"), "relative_step=False");
        VERIFY_CONTAINS(written(trainer, R"("optimizer": {"kind": "schedule_free_adamw", "r": 1})"), "r=1");
        VERIFY_CONTAINS(written(timm, R"("optimizer": {"kind": "lion", "cautious": true})"), "opt: clion");
        VERIFY_CONTAINS(written(timm, R"("ema": 0.99)"), "model_ema_decay: 0.99");
        VERIFY_CONTAINS(written(timm + "model_ema: true\n", R"("ema": 0.99)"), "model_ema_decay: 0.99");
    }

    void whatATrainerCannotSetIsNamed() {
        for (const auto& [optimizer, field] :
             Sayings{{R"({"kind": "adafactor"})", "optimizer.scale_parameter"},
                     {R"({"kind": "adamw", "cautious": true})", "optimizer.cautious"}}) {
            const PlanPtr design = planOf(R"("steps": 100, "lr": 0.1, "optimizer": )" + optimizer);
            QCOMPARE(writtenInto(config_optimizers::trainer, *design).rewrite.gaps.compromises.at(0).field,
                     field);
        }
    }
};

LRLAB_SUITE(ConfigOptimizersTest)
#include "config_optimizers_test.moc"
