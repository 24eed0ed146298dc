// A run's `args.yaml`, or the words after `yolo`. It sets its rate by the batch and accumulates a varying
// number of those, so a step here is a batch.
#include "core/configs/schedule_keys.h"
#include "core/configs/torch_optimizer.h"
#include "core/configs/wish.h"
#include "core/tables/spelling.h"

namespace lrlab {
namespace ultralytics_trainer {

using Fall = RateShape::Fall;

Likeness likeness(const Config& config) {
    const bool hasRates = config.setsAny({"lr0", "lrf"});
    if ((config.runs("yolo") && !config.runs(".py")) ||
        (config.sets({"task"}) && config.sets({"mode"}) && config.setsAny({"nbs", "imgsz"}))) {
        return Likeness::Sure;
    }
    // YOLOv5 and its kin have some of these keys, and other rules.
    return hasRates && config.setsAny({"task", "mode", "nbs", "cos_lr"})
               ? Likeness::Sure
               : (hasRates ? Likeness::Possible : Likeness::None);
}

void screen(const ConfigReading& reading, Strings&) {
    static const Strings known{"epochs",          "lr0",           "lrf", "cos_lr", "warmup_epochs",
                               "warmup_momentum", "warmup_bias_lr"};
    refuseUnknownScheduleKeys(reading.settings.json(), "Ultralytics",
                              [](const std::string& key) { return std::ranges::count(known, key) > 0; });
}

/// Before 8.4.103 it is at least 100 batches, and may last to the end.
double warmupOf(const ConfigReading& reading, double epochs, double epoch, Strings& notices) {
    const double given = reading.settings.number("warmup_epochs", 3);
    const double now = std::nearbyint(std::min(given, epochs - 1) * epoch);
    const double earlier = given > 0 ? std::max(100.0, std::nearbyint(given * epoch)) : 0;
    if (now == earlier) {
        return now;
    }
    const std::string version =
        reading
            .answer("version",
                    cat("the warm-up has ", grouped(std::llround(now)),
                        " batches since Ultralytics 8.4.103 and ", grouped(std::llround(earlier)), " before"),
                    "8.4.103", notices)
            .text("version");
    const Numbers parts = Section({{"version", split(version, ".")}}, "").numbers("version");
    return parts < Numbers{8, 4, 103} ? earlier : now;
}

struct Choice {
    std::string optimizer;
    double rate = 0;
    double biasStart = 0;
};

Choice choiceOf(const ConfigReading& reading, double batches, Strings& notices) {
    const Section& settings = reading.settings;
    const std::string name = settings.choice(
        "optimizer", {"auto", "SGD", "MuSGD", "Adam", "Adamax", "AdamW", "NAdam", "RAdam", "RMSprop"});
    if (name != "auto") {
        return {name, settings.number("lr0", 0.01), settings.number("warmup_bias_lr", 0.1)};
    }
    const double rate =
        reading
            .answer(
                "auto_lr",
                "with optimizer: auto, Ultralytics ignores lr0. It takes 0.01 for over 10,000 updates, and "
                "else 0.01 / (4 + classes). Its log prints that rate",
                "", notices)
            .number("auto_lr", {}, Bounds::above(0));
    const double batch = settings.number("batch", 16, {});
    const double updates = batches * batch / std::max(batch, settings.number("nbs", 64));
    if (batch >= 1 && (rate == 0.01 ? updates < 9000 : updates > 11'000)) {
        throw InputError("auto_lr",
                         cat("for about ", grouped(std::llround(updates)), " updates, optimizer: auto takes ",
                             rate == 0.01 ? "0.01 / (4 + classes)" : "0.01", ", and not ", rate));
    }
    return {rate == 0.01 ? "MuSGD" : "auto", rate, 0};
}

/// The decay is scaled to the batches of an update.
double decayScaleOf(const Section& settings) {
    const double batch = settings.number("batch", 16, {});
    const double nominal = settings.number("nbs", 64, Bounds::above(0));
    return batch < 1 ? 1 : batch * std::max(1.0, std::nearbyint(nominal / batch)) / nominal;
}

void readOptimizer(const Section& settings, const std::string& name, const RateShape& rate,
                   const Timeline& timeline, Imported& imported) {
    const double momentum = settings.number("momentum", 0.937, Bounds::fraction());
    const bool isSgd = name.ends_with("SGD");
    Json arguments{
        {"weight_decay", roundToDigits(settings.number("weight_decay", 5e-4) * decayScaleOf(settings), 14)}};
    arguments.update(isSgd ? Json{{"nesterov", true}} : Json::object());
    if (!isSgd && name != "RMSprop") {
        arguments["betas"] = {name == "auto" ? 0.9 : momentum, 0.999};
    }
    setOptimizer(imported,
                 name == "MuSGD" ? standInFor(name, "optimizer", imported.notices)
                                 : (name == "auto" ? "adamw" : foldedName(name)),
                 {arguments, ""});
    if (!arguments.contains("betas")) {
        const double first = settings.number("warmup_momentum", 0.8, Bounds::fraction());
        const RateShape rise{.peak = momentum, .start = first, .warmup = first == momentum ? 0 : rate.warmup};
        imported.project.curves[Channel::Momentum] = curveOfShape(rise, timeline);
    }
    imported.project.settings = imported.project.settings.with("spare_norms", true);
    setStepSettings(imported.project, 1, 10);
}

Imported read(const ConfigReading& reading) {
    const Section& settings = reading.settings;
    if (settings.number("time", 0) > 0) {
        throw InputError("time",
                         "the run's epochs then follow its speed; import its results.csv in its place");
    }
    Imported imported;
    Project& project = imported.project;
    const auto epochs = static_cast<double>(settings.whole("epochs", 100, 1));
    const Step epoch = reading.epoch("epochs", epochs, "batches");
    const Timeline timeline{checkedLength(epochs * static_cast<double>(epoch), "epochs"), epoch};
    const Choice choice = choiceOf(reading, static_cast<double>(timeline.steps), imported.notices);
    RateShape shape{.fall = settings.flag("cos_lr", false) ? Fall::Cosine : Fall::Linear,
                    .peak = choice.rate,
                    .end = roundToDigits(choice.rate * settings.number("lrf", 0.01), 15),
                    .warmup = warmupOf(reading, epochs, static_cast<double>(epoch), imported.notices),
                    .fallTo = static_cast<double>(timeline.steps),
                    .ramp = RateShape::Ramp::ToFall,
                    .fallEvery = epoch};
    project.length = Duration::ofSteps(timeline.steps);
    project.curves[Channel::Lr] = curveOfShape(shape, timeline);
    readOptimizer(settings, choice.optimizer, shape, timeline, imported);
    if (shape.start = choice.biasStart; shape.start > 0 && shape.warmup > 0) {
        project.groups = {{.name = "weights", .match = {"*.weight"}}, {.name = "biases", .match = {"*"}}};
        project.groups.back().curves[Channel::Lr] = curveOfShape(shape, timeline);
    }
    if (const double batch = settings.number("batch", 16, {});
        batch < 1 || settings.number("nbs", 64) >= 1.5 * batch) {
        imported.notices.emplace_back(
            "a step here is a batch. Ultralytics updates once in nbs / batch of them, and more "
            "often in the warm-up, each time at that batch's rate");
    }
    return imported;
}

Keys keys(const Wish& wish) {
    static const std::map<std::string, std::string> names{
        {"sgd", "SGD"},     {"adam", "Adam"},   {"adamw", "AdamW"},    {"adamax", "Adamax"},
        {"nadam", "NAdam"}, {"radam", "RAdam"}, {"rmsprop", "RMSprop"}};
    const Section& settings = wish.reading().settings;
    const auto epoch = static_cast<double>(*wish.reading().options.stepsPerEpoch);
    Keys keys{{"epochs", std::max<Step>(1, std::llround(static_cast<double>(wish.steps()) / epoch))},
              {"time", nullptr}};
    // Left at auto, it would ignore the rate.
    if (names.contains(wish.optimizerName()) || foldedName(settings.text("optimizer", "auto")) == "auto") {
        keys["optimizer"] = names.contains(wish.optimizerName()) ? names.at(wish.optimizerName()) : "SGD";
    }
    if (const std::optional<double> momentum = wish.level(Channel::Momentum)) {
        const auto rise =
            shapeOfCurve(wish.design().curve(wish.group(), Channel::Momentum)->spec, wish.design().timeline);
        keys["momentum"] = rise && rise->fall == Fall::None ? rise->peak : *momentum;
        keys["warmup_momentum"] = *wish.design().value(wish.group(), Channel::Momentum, 0);
    }
    if (const std::optional<double> decay = wish.level(Channel::WeightDecay)) {
        keys["weight_decay"] = roundToDigits(*decay / decayScaleOf(settings), 12);
    }
    if (const std::size_t biases = wish.groupNamed("biases"); biases != wish.group() || wish.isWhole()) {
        keys["warmup_bias_lr"] = biases == wish.group() ? 0 : *wish.design().value(biases, Channel::Lr, 0);
    } else if (foldedName(settings.text("optimizer", "auto")) == "auto") {
        keys["warmup_bias_lr"] = 0.0;
    }
    return keys;
}

std::vector<Keys> shapeKeys(const Wish& wish, const RateShape& shape) {
    if (shape.fall > Fall::Cosine || shape.hasPlateau()) {
        return {};
    }
    const auto epoch = static_cast<double>(*wish.reading().options.stepsPerEpoch);
    const double warmup = std::round(shape.warmup);
    return {{{"lr0", shape.peak},
             {"lrf", shape.fall == Fall::None ? 1 : shape.endShare()},
             {"cos_lr", shape.fall == Fall::Cosine},
             {"warmup_epochs", roundestThat(warmup / epoch, [&](double epochs) {
                  return std::nearbyint(epochs * epoch) == warmup;
              })}}};
}

} // namespace ultralytics_trainer

const TrainerFormat& ultralyticsTrainer() {
    using namespace ultralytics_trainer;
    static const TrainerFormat trainer{
        {.name = "ultralytics", .label = "Ultralytics", .help = "The arguments of yolo train."},
        {.source = "Ultralytics' arguments",
         .snippet = {"ultralytics", Syntax::Flags, "schedule.sh", "yolo train"},
         .essentials = {"epochs", "optimizer", "lr0", "lrf", "cos_lr", "warmup_epochs"},
         .levels = {{"lr0", 0.01}},
         .countsEpochs = true,
         .floorIsShare = true,
         .resuming = "resume=True takes the checkpoint's own arguments, so start a new run from its weights"},
        {.likeness = likeness, .screen = screen, .read = read, .keys = keys, .shapeKeys = shapeKeys}};
    return trainer;
}

} // namespace lrlab
