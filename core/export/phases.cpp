#include "core/export/phases.h"

#include "core/analysis/deviation.h"
#include "core/curves/curves.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

using enum SegmentShape;
using PhaseList = std::vector<Phase>;

/// More than this read worse than the formula that makes them.
constexpr std::size_t mostPhases = 12;

Phase held(Step from, double value) { return {from, 0, value, value}; }

/// A one-cycle of either kind that starts at `start`, turns at `turn` and ends at `end`.
PhaseList cycle(const Spec& rate, Step steps, double start, double turn, double end) {
    const auto total = static_cast<double>(steps);
    if (rate.kind().name == "one_cycle") {
        const auto rise = static_cast<Step>(rate.number("phase_ratio") * total);
        const auto fall =
            rate.find("fall_ratio") ? static_cast<Step>(rate.number("fall_ratio") * total) : rise;
        return {{0, rise - 1, start, turn, Linear},
                {rise, fall - 1, turn, start, Linear},
                {rise + fall, steps - rise - fall - 1, start, end, Linear}};
    }
    if (rate.kind().name != "torch_one_cycle") {
        return {};
    }
    const SegmentShape shape = rate.text("anneal") == "cos" ? Cosine : Linear;
    const Step rise = std::max<Step>(std::llround(rate.number("pct_start") * total) - 1, 0);
    if (!rate.flag("three_phase")) {
        return {{0, rise, start, turn, shape}, {rise, steps - 1 - rise, turn, end, shape}};
    }
    return {{0, rise, start, turn, shape},
            {rise, rise, turn, start, shape},
            {2 * rise, steps - 1 - 2 * rise, start, end, shape}};
}

PhaseList warmupAndFall(const Spec& spec, const Timeline& timeline) {
    const std::string& kind = spec.kind().name;
    const double peak = spec.number("peak");
    const Step warmup = spec.steps("warmup", timeline);
    const Step fall = kind == "wsd" ? spec.steps("decay", timeline) : timeline.steps - warmup;
    const SegmentShape shape =
        kind == "wsd" ? shapeNamed(spec.text("shape")) : (kind == "cosine" ? Cosine : Linear);
    return {{0, warmup, 0, peak, Linear},
            held(warmup, peak),
            {timeline.steps - fall, fall, peak, spec.number("end"), shape,
             spec.find("power") ? spec.number("power") : 1}};
}

PhaseList throughPoints(const Points& points, const Timeline& timeline) {
    PhaseList phases{held(0, points.front().value)};
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Point& next = points[std::min(i + 1, points.size() - 1)];
        const Step from = points[i].at.steps(timeline, "");
        phases.push_back({from, next.at.steps(timeline, "") - from, points[i].value, next.value,
                          shapeNamed(points[i].shape)});
    }
    return phases;
}

PhaseList drops(const Spec& spec, const Timeline& timeline) {
    std::vector<Step> starts{0};
    for (const Duration& milestone : spec.durations("milestones")) {
        starts.push_back(milestone.steps(timeline, ""));
    }
    std::ranges::sort(starts);
    PhaseList phases;
    for (const Step from : starts) {
        phases.push_back(held(from, spec.number("start") *
                                        std::pow(spec.number("gamma"), static_cast<double>(phases.size()))));
    }
    return phases;
}

PhaseList phaseList(const Spec& spec, const Spec* rate, const Timeline& timeline) {
    const std::string& kind = spec.kind().name;
    const Step last = timeline.steps - 1;
    if (kind == "linear" || kind == "cosine" || kind == "polynomial" || kind == "wsd") {
        return warmupAndFall(spec, timeline);
    }
    if (kind == "one_cycle") {
        const double peak = spec.number("peak");
        return cycle(spec, timeline.steps, peak / spec.number("start_div"), peak,
                     peak / spec.number("end_div"));
    }
    if (kind == "torch_one_cycle") {
        const double start = spec.number("peak") / spec.number("div_factor");
        return cycle(spec, timeline.steps, start, spec.number("peak"),
                     start / spec.number("final_div_factor"));
    }
    if (kind == "mirror") {
        return cycle(*rate, timeline.steps, spec.number("high"), spec.number("low"), spec.number("high"));
    }
    if (kind == "range") {
        return {{0, last, spec.number("start"), spec.number("end"), shapeNamed(spec.text("scale"))}};
    }
    if (kind == "exponential") {
        const double start = spec.number("start");
        return {{0, last, start, start * std::pow(spec.number("gamma"), static_cast<double>(last)), Log}};
    }
    if (kind == "points") {
        return throughPoints(spec.points("points"), timeline);
    }
    return kind == "step" ? drops(spec, timeline) : PhaseList{};
}

/// Without those that no step is in, and with numbers as a person would write them.
PhaseList tidied(const PhaseList& phases, Step steps, double scale) {
    PhaseList kept;
    for (std::size_t i = 0; i < phases.size(); ++i) {
        Phase phase = phases[i];
        const Step until = std::min(i + 1 < phases.size() ? phases[i + 1].from : steps, steps);
        phase.start = roundToDigits(phase.start * scale, 14);
        phase.end = roundToDigits(phase.end * scale, 14);
        if (phase.width <= 0 || phase.start == phase.end || phase.shape == Hold) {
            phase = held(phase.from, phase.start);
        }
        const bool repeats = !kept.empty() && kept.back().shape == Hold && phase.shape == Hold &&
                             kept.back().start == phase.start;
        if (phase.from < until && !repeats) {
            kept.push_back(phase);
        }
    }
    return kept;
}

bool agree(const Phases& phases, const Reference& reference) {
    if (phases.all.empty() || phases.all.size() > mostPhases || phases.all.front().from != 0) {
        return false;
    }
    const auto value = [&](Step step) {
        const Step place = step / phases.every * phases.stride;
        return std::ranges::upper_bound(phases.all, place, {}, &Phase::from)[-1].at(place);
    };
    return reference.compare(value, {}, 0).exact;
}

} // namespace

double Phase::at(Step step) const {
    const double share =
        std::min(1.0, static_cast<double>(step - from) / static_cast<double>(std::max<Step>(width, 1)));
    return power == 1 ? shaped(shape, start, end, share) : end + (start - end) * std::pow(1 - share, power);
}

bool Phases::onlyHold() const {
    return std::ranges::all_of(all, [](const Phase& phase) { return phase.shape == Hold; });
}

bool Phases::overrun(Step steps) const {
    const Step last = (steps - 1) / every * stride;
    return all.back().shape == Log || all.back().from + all.back().width > last;
}

bool Phases::areWarmupAndCosine() const {
    return all.size() == 2 && all[0].isStraight() && all[0].width == all[1].from && all[1].shape == Cosine &&
           all[1].start == all[0].end;
}

std::optional<Phases> phasesOf(const Plan& plan, const PlannedCurve& curve, double scale) {
    const Reference reference(curve.curve, scale);
    const Spec* rate = plan.context(curve).rate;
    const Spec& staired = rate ? *rate : curve.spec;
    const Step every = stairLength(staired, plan.timeline);
    const bool laidOut = behaviour(staired).stairs == Stairs::LaidOut;
    const Timeline timeline{stairCount(plan.timeline.steps, laidOut ? every : 1),
                            plan.timeline.stepsPerEpoch};
    const PhaseList list = tidied(phaseList(curve.spec, rate, timeline), timeline.steps, scale);
    // Stairs often change nothing, as when every milestone is at the start of one.
    for (const Phases& phases : {Phases{tidied({held(0, curve.curve.at(0))}, 1, scale)}, Phases{list},
                                 Phases{list, every, laidOut ? 1 : every}}) {
        if (agree(phases, reference)) {
            return phases;
        }
    }
    return std::nullopt;
}

bool suitCompiledSchedules(const Phases& phases) {
    return std::ranges::all_of(phases.all, [](const Phase& phase) {
        const bool byRatio = phase.shape == Log || phase.shape == Cosine;
        const double ratio = phase.end / phase.start;
        return phase.shape != Sqrt &&
               (!byRatio || (ratio < 1e30 && (phase.shape == Cosine || ratio > 1e-30)));
    });
}

} // namespace lrlab
