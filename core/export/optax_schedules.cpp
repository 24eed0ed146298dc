#include "core/export/optax_schedules.h"

#include "core/curves/curves.h"
#include "core/export/phases.h"

#include <algorithm>

namespace lrlab {
namespace {

using enum SegmentShape;

std::string ratioOf(double to, double from) { return pythonNumber(roundToDigits(to / from, 12)); }

std::string phaseSchedule(const Phase& phase, const std::string& lead, std::size_t depth) {
    const std::string start = pythonNumber(phase.start);
    const std::string width = cat(phase.width);
    if (phase.shape == Hold) {
        return cat(lead, "optax.constant_schedule(", start, ")");
    }
    if (phase.shape == Cosine) {
        return pythonCall(lead + "optax.cosine_decay_schedule",
                          {{"", start}, {"decay_steps", width}, {"alpha", ratioOf(phase.end, phase.start)}},
                          depth);
    }
    if (phase.shape == Log) {
        // A rate for each step would be rounded to float32, and its error would compound.
        return pythonCall(
            lead + "optax.exponential_decay",
            {{"", start}, {"transition_steps", width}, {"decay_rate", ratioOf(phase.end, phase.start)}},
            depth);
    }
    Keywords arguments{{"", start}, {"", pythonNumber(phase.end)}, {"transition_steps", width}};
    if (phase.power != 1) {
        arguments.emplace_back("power", pythonNumber(phase.power));
    }
    return pythonCall(cat(lead, "optax.", phase.power == 1 ? "linear" : "polynomial", "_schedule"), arguments,
                      depth);
}

std::string ownSchedule(const Phases& phases, const std::string& lead, std::size_t depth) {
    const std::vector<Phase>& all = phases.all;
    if (all.size() == 1) {
        return phaseSchedule(all.front(), lead, depth);
    }
    if (phases.areWarmupAndCosine()) {
        return pythonCall(lead + "optax.warmup_cosine_decay_schedule",
                          {{"init_value", pythonNumber(all[0].start)},
                           {"peak_value", pythonNumber(all[1].start)},
                           {"warmup_steps", cat(all[1].from)},
                           {"decay_steps", cat(all[1].from + all[1].width)},
                           {"end_value", pythonNumber(all[1].end)}},
                          depth);
    }
    const bool drops = phases.onlyHold() && std::ranges::count(all, 0.0, &Phase::start) == 0;
    Strings parts{phaseSchedule(all.front(), "", depth + 2)};
    Strings boundaries;
    for (std::size_t i = 1; i < all.size(); ++i) {
        parts.push_back(phaseSchedule(all[i], "", depth + 2));
        boundaries.push_back(cat(all[i].from, drops ? ": " + ratioOf(all[i].start, all[i - 1].start) : ""));
    }
    if (drops) {
        return pythonCall(lead + "optax.piecewise_constant_schedule",
                          {{"", pythonNumber(all.front().start)}, {"", "{" + join(boundaries, ", ") + "}"}},
                          depth);
    }
    return pythonCall(
        lead + "optax.join_schedules",
        {{"", pythonList("", parts, depth + 1)}, {"boundaries", "[" + join(boundaries, ", ") + "]"}}, depth);
}

} // namespace

std::string OptaxSchedules::nameOf(const PlannedCurve& curve, double scale) {
    const auto [known, isNew] = names_.try_emplace({&curve, scale});
    if (isNew) {
        const int number = ++counts_[curve.channel];
        known->second = cat(channelName(curve.channel), "_schedule", number == 1 ? "" : cat("_", number));
        definitions_ += assignment(known->second, curve, scale) + "\n";
    }
    return known->second;
}

std::string OptaxSchedules::assignment(const std::string& name, const PlannedCurve& curve, double scale) {
    const std::string lead = name + " = ";
    const auto phases = phasesOf(plan_, curve, scale);
    if (!phases || !suitCompiledSchedules(*phases)) {
        needs_.insert("table");
        const Step every = heldLength(curve.spec, plan_.timeline);
        return cat(lead, "tabulated(", functions_.nameOf(curve), every > 1 ? cat(", every=", every) : "",
                   scale == 1 ? "" : cat(", scale=", scale), ")");
    }
    const bool holds = phases->overrun(plan_.timeline.steps);
    const bool stairs = phases->every > 1;
    std::string code =
        ownSchedule(*phases, holds || stairs ? "" : lead, (holds ? 1U : 0U) + (stairs ? 1U : 0U));
    if (stairs) {
        needs_.insert("stairs");
        code = pythonCall(holds ? "stepwise" : lead + "stepwise",
                          {{"", code}, {"every", cat(phases->every)}, {"stride", cat(phases->stride)}},
                          holds ? 1 : 0);
    }
    if (holds) {
        needs_.insert("holding");
        code = pythonCall(lead + "holding", {{"", code}});
    }
    return code;
}

} // namespace lrlab
