#include "tests/core/import/importing.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace lrlab;
using namespace lrlab::test;

namespace {

using Need = ImportQuestion::Need;

const std::string tenSteps = "learning_rate: 0.1\nmax_steps: 10\n";

std::string scheduler(const std::string& type, const std::string& params) {
    return cat("{\"scheduler\": {\"type\": \"", type, "\", \"params\": {", params, "}}}");
}

std::string stateOf(const Numbers& rates, Step every, const std::string& others) {
    Strings entries;
    for (const double rate : rates) {
        entries.push_back(cat("{\"step\": ", every * (std::ssize(entries) + 1),
                              ", \"loss\": NaN, \"learning_rate\": ", rate, "}"));
    }
    return cat("{", others, ", \"log_history\": [", join(entries, ", "),
               ", {\"step\": 1, \"eval_loss\": -Infinity}]}");
}

/// Points between logged steps are a guess, so only the steps that the Trainer logged must agree.
Numbers atLoggedSteps(const Numbers& values, bool version4) {
    Numbers logged;
    for (std::size_t step = version4 ? 10 : 9; step < values.size(); step += 10) {
        logged.push_back(values[step]);
    }
    return logged;
}

void checkReference() {
    QFETCH(QJsonObject, reference);
    const auto option = [&](const char* key) {
        return reference.contains(key) ? std::optional<Step>(reference[key].toInteger()) : std::nullopt;
    };
    const bool isLog = reference.contains("file");
    const PlanPtr plan =
        importedPlan(isLog ? sampleFile(reference["file"].toString())
                           : QJsonDocument(reference["config"].toObject()).toJson().toStdString(),
                     {option("steps"), option("steps_per_epoch"), {}});
    QCOMPARE(QString::fromStdString(plan->rate(0).spec.kind().name), reference["kind"].toString());
    const Numbers rates = numbersOf(reference["lr"]);
    if (isLog && reference["kind"] == "points") {
        const bool version4 = reference["file"].toString().startsWith("state4");
        QCOMPARE(difference(atLoggedSteps(valuesOf(*plan), version4), atLoggedSteps(rates, version4), 0, 0),
                 "");
        return;
    }
    for (const Channel channel : allChannels) {
        const QJsonValue applied = reference.value(channelName(channel));
        if (applied.isUndefined()) {
            QVERIFY(isLog || !plan->curve(0, channel));
            continue;
        }
        const Numbers wanted =
            applied.isArray() ? numbersOf(applied) : Numbers(rates.size(), applied.toDouble());
        QCOMPARE(difference(valuesOf(*plan, channel), wanted, 1e-12, 1e-18), "");
    }
}

} // namespace

class ImportConfigsTest : public QObject {
    Q_OBJECT

private slots:
    void transformers4_data() { addCases("import/transformers4"); }
    void transformers4() { checkReference(); }
    void transformers5_data() { addCases("import/transformers5"); }
    void transformers5() { checkReference(); }
    void deepSpeed_data() { addCases("import/deepspeed"); }
    void deepSpeed() { checkReference(); }

    void yamlArgumentsMayBeNestedMergedAndQuoted() {
        const PlanPtr plan = importedPlan(sampleFile("arguments.yaml"));
        const PlanPtr wanted = planOf(
            "\"steps\": 1000, \"accumulate\": 4, \"clip_norm\": 0.5, \"momentum\": 0.9, \"beta2\": 0.95,"
            "\"optimizer\": {\"kind\": \"adamw\", \"eps\": 1e-6}, \"weight_decay\": 0.1, \"spare_norms\": "
            "true,"
            "\"lr\": {\"kind\": \"cosine\", \"peak\": 2e-5, \"warmup\": \"10%\", \"end\": 2e-6}");
        Project untied = plan->project;
        untied.config.reset();
        QVERIFY(untied == wanted->project);
    }

    void anUnknownLengthIsAskedFor() {
        const std::string inEpochs = "learning_rate: 0.1\nnum_train_epochs: 2\n";
        QCOMPARE(importQuestion(inEpochs).value().need, Need::StepsPerEpoch);
        QCOMPARE(importedRates(inEpochs, {.stepsPerEpoch = 7}).size(), 14U);
        QCOMPARE(importedRates(inEpochs, {.steps = 5}).size(), 5U);
        QCOMPARE(importQuestion("learning_rate: 0.1\nwarmup_steps: 2").value().need, Need::Steps);
        QCOMPARE(importQuestion(scheduler("WarmupLR", "\"warmup_max_lr\": 1")).value().need, Need::Steps);
        const std::string open =
            scheduler("WarmupDecayLR", "\"total_num_steps\": \"auto\", \"warmup_num_steps\": 2");
        QCOMPARE(importQuestion(open).value().field(), "scheduler.params.total_num_steps");
        QCOMPARE(importedRates(open, {.steps = 6}).back(), 0.0005);
        QCOMPARE(importedRates(tenSteps, {.steps = 5}).size(), 10U);
        VERIFY_CONTAINS(importNotices(tenSteps, {.steps = 5}), "10 steps is kept, in place of 5");
    }

    void deepSpeedsOwnAdamHasNoDefaultDecay() {
        const auto planWith = [](const std::string& params) {
            return importedPlan("{\"optimizer\": {\"type\": \"Adam\", \"params\": {" + params + "}}}",
                                {.steps = 1});
        };
        QCOMPARE(planWith("")->project.optimizers[0].kind().name, "adamw");
        QCOMPARE(planWith("")->value(0, Channel::WeightDecay, 0), 0.0);
        QCOMPARE(planWith("\"adam_w_mode\": false")->project.optimizers[0].kind().name, "adam");
    }

    void whatIsAssumedOrLeftOutIsSaid() {
        const Sayings cases{
            {tenSteps, "lr_scheduler_type: not given"},
            {tenSteps + "optim: ademamix_8bit", "optim: lrlab has no \"ademamix_8bit\", so ademamix"},
            {tenSteps + "lr_scheduler_type: linear\nmore:\n  weight_decay: 4", "more.weight_decay: left out"},
            {tenSteps + "lr_scheduler_type: constant\nwarmup_steps: 4", "has no warm-up"},
            {tenSteps + "deepspeed: zero.json", "a scheduler in it would replace"},
            {"{\"optimizer\": {\"type\": \"Lamb\"}}", "optimizer.type: this trainer's \"Lamb\" differs"},
            {"{\"optimizer\": {\"type\": \"AdamW\", \"params\": {\"betas\": \"auto\"}}}",
             "params.betas: left out"},
            {"{\"optimizer\": {\"type\": \"SGD\"}}", "optimizer.params.lr: not given"},
            {stateOf({0.3, 0.1}, 2, "\"max_steps\": 10"), "the log ends after 4 of 10 steps"}};
        for (const auto& [text, notice] : cases) {
            VERIFY_CONTAINS(importNotices(text, {.steps = 10}), notice);
        }
    }

    void refusalsNameTheField() {
        const Sayings cases{
            {tenSteps + "lr_scheduler_type: cosin",
             "lr_scheduler_type: unknown choice \"cosin\"; did you mean \"cosine\""},
            {tenSteps + "lr_scheduler_type: reduce_lr_on_plateau", "follows the loss"},
            {tenSteps + "num_train_epochs: 1\nlr_scheduler: cosine", "call it lr_scheduler_type"},
            {tenSteps + "lr_scheduler_type: cosine_with_min_lr", "either min_lr or min_lr_rate"},
            {tenSteps + "lr_scheduler_type: cosine\nlr_scheduler_kwargs: {min_lr: 0}",
             "kwargs.min_lr: unknown key"},
            {tenSteps + "warmup_ratio: 10", "warmup_ratio: expected a number from 0 to 1, got 10"},
            {"a:\n  learning_rate: fast\n  num_train_epochs: 1\n  max_steps: 3",
             "a.learning_rate: expected a number of at least 0, got the text \"fast\""},
            {"a:\n  learning_rate: 1\nb:\n  learning_rate: 2\n  num_train_epochs: 1",
             "b.learning_rate: the file has a.learning_rate too"},
            {scheduler("WarmupLR", "\"warmup_max_lr\": \"auto\""),
             "scheduler.params.warmup_max_lr: \"auto\""},
            {scheduler("WarmupLR", "\"warmup_steps\": 3"), "params.warmup_steps: unknown key"},
            {scheduler("OneCycle", "\"last_batch_iteration\": 3"), "middle of the schedule"},
            {scheduler("WarmupCosineLR", "\"total_num_steps\": 9"), "optimizer.params.lr: missing"},
            {scheduler("StepLR", ""), "scheduler.type: unknown choice \"StepLR\""},
            {"{\"log_history\": [{\"step\": 3}]}", "no entry after an update has a learning_rate"},
            {"{\"name\": 3}", "found no schedule"},
            {"{\"learning_rate\": 3", "ends in the middle"}};
        for (const auto& [text, message] : cases) {
            VERIFY_CONTAINS(importRefusal(text), message);
        }
    }

    void aLogShowsWhichUpdateItsRatesBelongTo() {
        const PlanPtr real =
            planOf("\"steps\": 50000, \"lr\": {\"kind\": \"cosine\", \"peak\": 3e-5, \"warmup\": 1234}");
        for (const Step lag : {0, 1}) {
            Numbers logged;
            for (Step step = 500; step <= 20000; step += 500) {
                logged.push_back(real->rate(0).curve.at(step - lag));
            }
            QVERIFY(importedPlan(stateOf(logged, 500, "\"max_steps\": 50000"))->rate(0).spec ==
                    real->rate(0).spec);
            logged[20] *= 1.000001;
            QCOMPARE(importedPlan(stateOf(logged, 500, "\"max_steps\": 50000"))->rate(0).spec.kind().name,
                     "points");
        }
    }

    void yamlIsReadWithinLimits() {
        std::string laughs = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
        for (int level = 1; level < 30; ++level) {
            laughs +=
                cat("a", level, ": &a", level, " [", join(Strings(8, cat("*a", level - 1)), ", "), "]\n");
        }
        const Sayings cases{
            {laughs, "the aliases repeat more than"},
            {"a: " + std::string(5000, '[') + std::string(5000, ']'), "line 1: the YAML is nested too deep"},
            {"a:\n\tb: 1\n\tc: 2", "indent with spaces"},
            {"a: &a [*a]", "line 1: an alias is inside what it names"},
            {tenSteps + "max_steps: 3", "line 3: the key \"max_steps\" appears twice"},
            {tenSteps + "---\n" + tenSteps, "line 4: a second YAML document"},
            {"model:\u00a0 m # ours\n" + tenSteps, "line 2: what comes before is no setting"},
            {tenSteps + "a: b: c", "line 3: not valid YAML"},
            {"a: 1\nb: 2\n---\n,", "not valid YAML"}};
        for (const auto& [text, message] : cases) {
            VERIFY_CONTAINS(importRefusal(text), message);
        }
    }
};

LRLAB_SUITE(ImportConfigsTest)
#include "import_configs_test.moc"
