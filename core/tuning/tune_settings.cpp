#include "core/tuning/tune_settings.h"

#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "core/project/group_edits.h"
#include "core/project/rate_offer.h"
#include "core/project/variables.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

const Spec& leadingRate(const Plan& plan) { return plan.rate(fastestGroup(plan)).spec; }

Project withEachRate(const Plan& plan, const std::function<Spec(const Spec&)>& change) {
    Project project = plan.project;
    for (const std::size_t group : trainedGroups(plan)) {
        project = withCurve(std::move(project), group, Channel::Lr, change(plan.rate(group).spec));
    }
    return project;
}

double shareOfRun(const Plan& plan, const Spec& rate, const char* field) {
    return static_cast<double>(rate.steps(field, plan.timeline)) / static_cast<double>(plan.timeline.steps);
}

Duration percentOfRun(double share) {
    return Duration::of(roundToDigits(100 * share, 6), Duration::Unit::Percent).value();
}

std::string percentText(double share) { return brief(100 * share) + '%'; }

std::optional<double> variableIn(const Plan& plan, const char* name) {
    const std::optional<Variable> variable = variableNamed(plan, name);
    return variable ? std::optional(variable->value) : std::nullopt;
}

/// The field in which a cycle has the share of the run that it rises for; else null.
const char* riseField(const Spec& rate) {
    for (const char* name : {"phase_ratio", "pct_start"}) {
        if (rate.kind().findField(name)) {
            return name;
        }
    }
    return nullptr;
}

TuneSetting warmupSetting() {
    return {
        .name = "warmup",
        .label = "Warm-up",
        .help = "How long the rate rises at the start.",
        .valueIn = [](const Plan& plan) -> std::optional<double> {
            const Spec& rate = leadingRate(plan);
            if (riseField(rate)) {
                return rate.number(riseField(rate));
            }
            return rate.find("warmup") ? std::optional(shareOfRun(plan, rate, "warmup")) : std::nullopt;
        },
        .ladder =
            [](const Plan& plan) {
                return riseField(leadingRate(plan)) ? Numbers{0.05, 0.15, 0.3, 0.45}
                                                    : Numbers{0, 0.01, 0.05, 0.15, 0.3, 0.5};
            },
        .set =
            [](const Plan& plan, double share) {
                return withEachRate(plan, [share](const Spec& rate) {
                    if (rate.find("fall_ratio")) {
                        const double both = rate.number("phase_ratio") + rate.number("fall_ratio");
                        return rate.with("phase_ratio", share)
                            .with("fall_ratio", roundToDigits(std::max(0.0, both - share), 12));
                    }
                    if (riseField(rate)) {
                        return rate.with(riseField(rate), share);
                    }
                    return rate.find("warmup") ? rate.with("warmup", percentOfRun(share)) : rate;
                });
            },
        .describe = [](double share) { return share > 0 ? "warm-up " + percentText(share) : "no warm-up"; }};
}

/// Those that fall all the way are trapezoids with no stable part.
bool hasCooldown(const Spec& rate) {
    return std::ranges::count(std::array{"wsd", "linear", "cosine"}, rate.kind().name) > 0;
}

Spec withCooldown(const Plan& plan, const Spec& rate, double share) {
    if (!hasCooldown(rate)) {
        return rate;
    }
    const Spec trapezoid =
        rate.find("decay")
            ? rate
            : carryOver(rate, Spec(findKind(curveKinds(), "wsd"))).with("shape", rate.kind().name);
    const double room = std::floor(100 * (1 - shareOfRun(plan, rate, "warmup"))) / 100;
    return trapezoid.with("decay", percentOfRun(std::min(share, room)));
}

TuneSetting cooldownSetting() {
    return {.name = "cooldown",
            .label = "Cooldown",
            .help = "How long the rate falls at the end, after staying at its peak.",
            .valueIn = [](const Plan& plan) -> std::optional<double> {
                const Spec& rate = leadingRate(plan);
                if (!hasCooldown(rate)) {
                    return std::nullopt;
                }
                return rate.find("decay") ? shareOfRun(plan, rate, "decay")
                                          : 1 - shareOfRun(plan, rate, "warmup");
            },
            .ladder =
                [](const Plan& plan) {
                    Numbers shares{0.05, 0.1, 0.2, 0.4, 0.65, 0.85};
                    std::erase_if(shares, [&](double share) {
                        return share + shareOfRun(plan, leadingRate(plan), "warmup") > 1;
                    });
                    return shares;
                },
            .set =
                [](const Plan& plan, double share) {
                    return withEachRate(plan,
                                        [&](const Spec& rate) { return withCooldown(plan, rate, share); });
                },
            .describe = [](double share) { return "cooldown " + percentText(share); }};
}

/// At the rate's peak, which is where a mirrored one matters most.
std::optional<double> momentumIn(const Plan& plan) {
    const std::size_t group = fastestGroup(plan);
    const PlannedCurve* momentum = plan.curve(group, Channel::Momentum);
    return momentum ? std::optional(momentum->curve.at(plan.rate(group).curve.highestStep())) : std::nullopt;
}

TuneSetting momentumSetting() {
    return {
        .name = "momentum",
        .label = "Momentum",
        .help = "Tries other constant values.",
        .valueIn = momentumIn,
        .ladder =
            [](const Plan& plan) {
                // A little momentum is much like none, and would end the search before the usual value.
                return momentumIn(plan) < 0.3 ? Numbers{0, 0.9} : Numbers{0, 0.5, 0.8, 0.9, 0.95, 0.98, 0.99};
            },
        .set = [](const Plan& plan, double value) { return findVariable(plan, "momentum").set(plan, value); },
        .describe = [](double value) { return "momentum " + brief(value); },
        .peakFactor =
            [](const Plan& plan, double value) {
                const bool addsUp =
                    plan.groups[fastestGroup(plan)].stages.front().kind().traits.momentumAddsUp;
                return addsUp ? (1 - value) / (1 - momentumIn(plan).value()) : 1;
            }};
}

Numbers decayLadder(const Plan& plan) {
    const double strong = curingDecay(plan, designPeak(plan));
    const double now = variableIn(plan, "weight_decay").value();
    Numbers decays;
    for (const double factor : {0.0, 0.04, 0.2, 1.0, 4.0}) {
        const double decay = roundToDigits(factor * strong, 1);
        // Those that would act much as the present one does are left out.
        if (const double faint = 0.02 * strong;
            std::max(decay, now) > 1.9 * std::max(faint, std::min(decay, now))) {
            decays.push_back(decay);
        }
    }
    return decays;
}

TuneSetting decaySetting() {
    return {.name = "weight_decay",
            .label = "Decay",
            .help = "The weight decay, which keeps its shape.",
            .valueIn = [](const Plan& plan) { return variableIn(plan, "weight_decay"); },
            .ladder = decayLadder,
            .set = [](const Plan& plan,
                      double value) { return findVariable(plan, "weight_decay").set(plan, value); },
            .describe = [](double value) { return value > 0 ? "decay " + brief(value) : "no decay"; }};
}

std::optional<double> ratioIn(const Plan& plan) {
    const GroupIndices groups = trainedGroups(plan);
    if (groups.size() < 2 || plan.peakRate(groups.front()) <= 0 || plan.peakRate(groups.back()) <= 0) {
        return std::nullopt;
    }
    return plan.peakRate(groups.front()) / plan.peakRate(groups.back());
}

/// The last group stays, and those before it move ever more.
Project withRatio(const Plan& plan, double ratio) {
    const GroupIndices groups = trainedGroups(plan);
    const double change = ratio / ratioIn(plan).value_or(ratio);
    std::map<std::size_t, double> peaks;
    for (std::size_t i = 0; i + 1 < groups.size(); ++i) {
        const double share = 1 - static_cast<double>(i) / static_cast<double>(groups.size() - 1);
        peaks[groups[i]] = roundToDigits(plan.peakRate(groups[i]) * std::pow(change, share), 3);
    }
    return withGroupPeaks(plan, peaks);
}

TuneSetting ratioSetting() {
    return {
        .name = "ratio",
        .label = "Group ratio",
        .help = "The first group's rate over the last one's. Those between move in proportion.",
        .valueIn = ratioIn,
        .ladder = [](const Plan&) { return Numbers{1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100}; },
        .set = withRatio,
        .describe = [](double ratio) { return "group ratio " + brief(ratio); },
        .isUsual = false};
}

TuneSetting layerDecaySetting() {
    return {.name = "layer_decay",
            .label = "Layer decay",
            .help = "Each block's share of the next one's rate.",
            .valueIn =
                [](const Plan& plan) {
                    return hasDepths(plan.project) ? variableIn(plan, "layer_decay") : std::nullopt;
                },
            .ladder = [](const Plan&) { return Numbers{0.5, 0.65, 0.75, 0.85, 0.95, 1}; },
            .set = [](const Plan& plan, double factor) { return withLayerDecay(plan.project, factor); },
            .describe =
                [](double factor) { return factor < 1 ? "layer decay " + brief(factor) : "no layer decay"; }};
}

} // namespace

const std::vector<TuneSetting>& tuneSettings() {
    static const std::vector settings{ratioSetting(),    layerDecaySetting(), warmupSetting(),
                                      cooldownSetting(), momentumSetting(),   decaySetting()};
    return settings;
}

} // namespace lrlab
