#include "core/configs/wish.h"

#include "core/project/edits.h"
#include "core/schema/spec_json.h"

namespace lrlab {

std::size_t mainGroupOf(const Plan& plan) {
    const std::vector<Group> groups = effectiveGroups(plan.project);
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (!groups[i].curves[Channel::Lr] && groups[i].optimizers.empty() && plan.groups[i].lrScale == 1 &&
            !groups[i].frozen) {
            return i;
        }
    }
    return fastestGroup(plan);
}

std::string optimizerNameOf(const Spec& optimizer) {
    const std::string& name = optimizer.kind().name;
    return name == "adam" || name == "adamw" ? (optimizer.flag("decoupled") ? "adamw" : "adam") : name;
}

Wish::Wish(const Plan& design, ConfigReading reading, PlanPtr old, bool isWhole)
    : design_(design), reading_(std::move(reading)), old_(std::move(old)), isWhole_(isWhole),
      group_(mainGroupOf(design)) {}

std::size_t Wish::groupNamed(const std::string& name) const {
    const auto found = std::ranges::find(design_.groups, name, &GroupPlan::name);
    return found == design_.groups.end() ? group_ : static_cast<std::size_t>(found - design_.groups.begin());
}

double Wish::scaleOf(const std::string& group) const {
    if (const std::size_t own = groupNamed(group); own != group_ || isWhole_ || !old_) {
        const double rate = design_.groups[own].thawsAt == never ? 0 : design_.peakRate(own);
        return peak() > 0 ? roundToDigits(rate / design_.peakRate(group_), 14) : 1;
    }
    const auto found = std::ranges::find(old_->groups, group, &GroupPlan::name);
    return found == old_->groups.end() ? 1 : found->lrScale;
}

std::optional<double> Wish::epochs() const {
    const std::optional<Step> epoch = reading_.options.stepsPerEpoch;
    if (!epoch || reading_.options.steps) {
        return std::nullopt;
    }
    const double epochs = std::floor(100 * static_cast<double>(steps()) / static_cast<double>(*epoch)) / 100;
    return std::ceil(epochs * static_cast<double>(*epoch)) == static_cast<double>(steps())
               ? std::optional(epochs)
               : std::nullopt;
}

const Spec* Wish::optimizer() const {
    const Spec& optimizer = design_.groups[group_].stages.front().optimizer;
    // A project that names none has this one.
    const bool isUnnamed =
        optimizer == optimizerOf("sgd") && !design_.curve(group_, Channel::Momentum)->given;
    return isWhole_ || !isUnnamed ? &optimizer : nullptr;
}

std::optional<double> Wish::level(Channel channel) const {
    const PlannedCurve* curve = design_.curve(group_, channel);
    return curve && (curve->given || isWhole_) ? std::optional(curve->curve.at(steps())) : std::nullopt;
}

std::optional<double> Wish::eps() const {
    const Spec* own = optimizer();
    return own && own->find("eps") && (isWhole_ || own->given().contains("eps"))
               ? std::optional(own->number("eps"))
               : std::nullopt;
}

std::optional<double> Wish::clipNorm() const {
    const Spec& settings = design_.project.settings;
    return settings.find("clip_norm") ? settings.number("clip_norm")
                                      : (isWhole_ ? std::optional(0.0) : std::nullopt);
}

std::optional<Step> Wish::accumulate() const {
    const Spec& settings = design_.project.settings;
    return isWhole_ || settings.given().contains("accumulate") ? std::optional(settings.whole("accumulate"))
                                                               : std::nullopt;
}

double Wish::oldNumber(const std::string& key) const {
    return looseNumber(valueAt(reading_.settings.json(), split(key, "."))).value_or(0);
}

Json plainNumber(double value) {
    return value == std::floor(value) ? Json(std::llround(value)) : Json(value);
}

double roundestThat(double near, const std::function<bool(double)>& suits) {
    for (int digits = 1; digits < 16 && near > 0; ++digits) {
        const double rounded = roundToDigits(near, digits);
        const double unit = std::pow(10.0, std::floor(std::log10(near)) + 1 - digits);
        for (const double one :
             {rounded, roundToDigits(rounded - unit, digits), roundToDigits(rounded + unit, digits)}) {
            if (suits(one)) {
                return one;
            }
        }
    }
    return near;
}

Json torchArgumentsOf(const Wish& wish) {
    Json arguments = Json::object();
    const Spec* optimizer = wish.optimizer();
    const std::string name = wish.optimizerName();
    const auto momentum = wish.level(Channel::Momentum);
    const auto beta2 = wish.level(Channel::Beta2);
    if (name == "adafactor") {
        // It takes None for no momentum.
        if (momentum > 0.0 || (momentum && wish.old() &&
                               wish.old()->value(mainGroupOf(*wish.old()), Channel::Momentum, 0) > 0.0)) {
            arguments["beta1"] = *momentum;
        }
    } else if (name.ends_with("sgd") || name == "rmsprop" || name == "adadelta") {
        putGiven(arguments, "momentum", momentum);
        putGiven(arguments, name == "rmsprop" ? "alpha" : "rho", beta2);
    } else if (optimizer && (momentum || beta2)) {
        const auto kept = [&](Channel channel) {
            const std::optional<double> old =
                wish.old() ? wish.old()->value(mainGroupOf(*wish.old()), channel, 0) : std::nullopt;
            return old.value_or(optimizerKind(*optimizer).fallback(channel).value_or(0));
        };
        arguments["betas"] = {momentum.value_or(kept(Channel::Momentum)),
                              beta2.value_or(kept(Channel::Beta2))};
    }
    putGiven(arguments, "eps", wish.eps());
    putGiven(arguments, "weight_decay", wish.level(Channel::WeightDecay));
    for (const char* flag : {"nesterov", "amsgrad", "centered"}) {
        if (optimizer && optimizer->find(flag) && name != "muon") {
            arguments[flag] = optimizer->flag(flag);
        }
    }
    return arguments;
}

Json packageArgumentsOf(const Wish& wish) {
    Json arguments = torchArgumentsOf(wish);
    const Spec& optimizer = *wish.optimizer();
    const Spec* old = wish.old() ? &wish.old()->project.optimizers.front() : nullptr;
    for (const Field& field : optimizer.kind().fields) {
        const bool isOwn = !isSharedOptimizerField(field) ||
                           (field.name == "decoupled" && optimizer.kind().name == "prodigy");
        const bool wasGiven = old && &old->kind() == &optimizer.kind() && old->given().contains(field.name);
        // Unlike lrlab, Adafactor's class has its own schedule unless it is told not to.
        const bool isStated =
            optimizer.given().contains(field.name) || wasGiven || field.name == "relative_step";
        if (const Value* value = optimizer.find(field.name); value && isOwn && isStated) {
            arguments[field.name == "decoupled" ? "decouple" : field.name] = writeValue(field, *value);
        }
    }
    if (optimizer.find("eps_scale") && (arguments.contains("eps") || arguments.contains("eps_scale"))) {
        arguments["eps"] = {optimizer.number("eps"), optimizer.number("eps_scale")};
        arguments.erase("eps_scale");
    }
    return arguments;
}

} // namespace lrlab
