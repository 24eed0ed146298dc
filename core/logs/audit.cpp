#include "core/logs/audit.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/edits.h"

#include <algorithm>
#include <set>

namespace lrlab {
namespace {

using Sample = RateMatch::Sample;

/// One of a log's rates, by the design's steps.
struct Rates {
    std::string name;
    std::vector<Sample> samples;
    std::vector<Step> offsets;
    /// From lrlab's steps to the numbers in the log.
    Step first = 0;
    bool byEpoch = false;
};

Rates ratesOf(const Plan& design, const LoggedRun& log, const std::string& name, Step mostSamples) {
    const LoggedSeries& series = *log.content().find(name);
    const Series& points = series.points;
    Rates rates{.name = name, .offsets = {0, 1, -1}, .byEpoch = log.roles().countsEpochs || series.lags()};
    LogPlacing placing = log.placing();
    if (rates.byEpoch) {
        const std::optional<Step> epoch =
            log.settings.choices.epochSteps ? log.settings.choices.epochSteps : design.timeline.stepsPerEpoch;
        if (!epoch) {
            throw InputError("", "the log has its rate by epoch, and the steps in an epoch are not known");
        }
        placing = {points.stepAt(0) == 0 ? 0 : 1, std::min(*epoch, limits::scheduleSteps)};
        // At its end, after the scheduler's step, or at its start. A resumed log does not show how it counts.
        rates.offsets = {0, 1, 1 - placing.stride};
        if (points.stepAt(0) > 1) {
            rates.offsets.insert(rates.offsets.end(), {placing.stride, placing.stride + 1});
        }
    }
    rates.first = rates.byEpoch ? 0 : placing.first;
    const Step stride = mostSamples == never ? 1 : stairCount(points.size(), mostSamples);
    for (Step index = 0; index < points.size(); ++index) {
        index = stride > 1 && index % stride != 0
                    ? std::min(stairCount(index, stride) * stride, points.size() - 1)
                    : index;
        if (const Step step = placing.stepOf(points.stepAt(index));
            std::isfinite(points.values()[index]) && step <= 2 * limits::scheduleSteps) {
            rates.samples.push_back({step, points.values()[index]});
        }
    }
    return rates;
}

Curve appliedRate(const Plan& design, std::size_t group) {
    std::vector<Step> turns = design.rate(group).curve.turns();
    if (const Step thaw = design.groups[group].thawsAt; thaw != never) {
        turns.insert(turns.end(), {thaw - 1, thaw});
    }
    return {design.timeline.steps,
            [&design, group](Step step) { return *design.value(group, Channel::Lr, step); }, turns};
}

std::string paceReason(double pace, std::optional<Step> epoch) {
    const Step count = std::llround(pace > 1 ? pace : 1 / pace);
    if (pace > 1) {
        return cat("The rate goes through the design ", grouped(count), " times too fast. ",
                   count == epoch
                       ? "The log may count epochs and not steps."
                       : cat("Likely the scheduler is stepped once for each of ", grouped(count),
                             " processes, as Accelerate does, or once a batch under accumulation."));
    }
    constexpr Step mostProcesses = 64;
    return cat("The rate takes one step of the design in every ", grouped(count), ". ",
               count == epoch || (!epoch && count > mostProcesses)
                   ? "Likely the scheduler is stepped once an epoch, as Lightning does unless its interval "
                     "is \"step\"."
                   : cat("Likely the log counts batches and ", grouped(count),
                         " are accumulated into an update, or the scheduler is stepped once an epoch."));
}

/// Whether the rates from sample `miss` on are those of the curve that the design has left behind.
bool followsEarlierCurve(const Plan& design, std::size_t group, const Rates& rates, std::size_t miss) {
    const std::vector<EarlierPart>& past = design.rate(group).spec.past();
    if (past.empty()) {
        return false;
    }
    const auto changed = std::ranges::lower_bound(rates.samples, past.back().until, {}, &Sample::step);
    if (changed == rates.samples.end() || miss == rates.samples.size()) {
        return false;
    }
    const RateMatch match({changed, rates.samples.end()},
                          earlierCurve(past.back(), design.context(design.rate(group))), rates.offsets);
    const double scale = design.groups[group].lrScale;
    return match.holds([](Step step) { return step; }, false, scale) ||
           (scale == 1 && diagnose(match, {}).fault == RateFault::Delay);
}

std::string otherReason(const Plan& design, const RateMatch& match, const Rates& rates, std::size_t miss) {
    const Sample& sample = rates.samples[miss];
    const std::string parting =
        cat("At step ", grouped(sample.step + rates.first), " the log has ", brief(sample.rate, 4),
            " and the design ", brief(match.design().at(sample.step), 4), ". ");
    const auto [lowest, highest] = std::ranges::minmax(rates.samples, {}, &Sample::rate);
    if (sample.step > design.timeline.steps) {
        return parting + "The run is longer than the design.";
    }
    if (lowest.rate == highest.rate && rates.samples.size() > 2) {
        return parting + "The rate never changes, so likely no scheduler is stepped.";
    }
    if (const Step epoch = design.timeline.stepsPerEpoch.value_or(1);
        epoch > 1 && match.holds([=](Step step) { return step - step % epoch; })) {
        return parting + "The rate is the design's at the start of each epoch, and is held until the next.";
    }
    return parting + "Likely the run was given another shape, warm-up or length.";
}

std::string reasonFor(const Plan& design, const RateMatch& match, const Rates& rates,
                      const Diagnosis& found) {
    const Step whole = std::llround(std::min(found.amount, 1e15));
    switch (found.fault) {
    case RateFault::None: return "The logged rate is the design's throughout.";
    case RateFault::Pace: return paceReason(found.amount, design.timeline.stepsPerEpoch);
    case RateFault::Delay:
        return cat("The rate is ", counted(whole, "step"), " behind the design. Likely ",
                   whole < 100 ? "updates were skipped, as fp16's scaler does after an overflow."
                               : "the scheduler was started late.");
    case RateFault::Scale: {
        const bool onlyRose = std::ranges::is_sorted(rates.samples, {}, &Sample::rate) &&
                              rates.samples.front().rate < rates.samples.back().rate;
        return cat("The rate is ", brief(found.amount, 4),
                   " times the design's. Likely it is scaled with the batch size or "
                   "the number of processes, or is another group's",
                   onlyRose ? "; this early, a warm-up of another length looks the same." : ".");
    }
    case RateFault::Restart:
        return cat("The design starts over at step ", grouped(whole),
                   ". Likely the run was resumed without its scheduler's state.");
    case RateFault::Other: return otherReason(design, match, rates, found.agreeing);
    }
    return {};
}

/// The group that it follows, or else the fastest.
Audit auditOf(const Plan& design, const Rates& rates) {
    std::size_t group = fastestGroup(design);
    std::set<std::tuple<const PlannedCurve*, double, Step>> tried;
    for (std::size_t i = 0; i < design.groups.size() && design.groups.size() > 1; ++i) {
        if (tried.emplace(&design.rate(i), design.groups[i].lrScale, design.groups[i].thawsAt).second &&
            RateMatch(rates.samples, appliedRate(design, i), rates.offsets).holds([](Step step) {
                return step;
            })) {
            group = i;
            break;
        }
    }
    const RateMatch match(rates.samples, appliedRate(design, group), rates.offsets);
    const Diagnosis found = diagnose(match, design.timeline.stepsPerEpoch);
    if (const Step change = startOfPresent(design.rate(group).spec);
        found.fault != RateFault::Delay && followsEarlierCurve(design, group, rates, found.agreeing)) {
        return {RateFault::Other, static_cast<double>(rates.samples[found.agreeing].step + rates.first),
                cat("The run still follows the earlier curve, and has not taken up the change at step ",
                    grouped(change), ". Resume it with the export."),
                change, true};
    }
    const std::size_t agreeing = found.fault == RateFault::Delay ? rates.samples.size() : found.agreeing;
    const bool isSound =
        found.fault == RateFault::None || found.fault == RateFault::Delay || found.fault == RateFault::Other;
    return {
        found.fault, found.amount + static_cast<double>(found.fault == RateFault::Other ? rates.first : 0),
        reasonFor(design, match, rates, found),
        isSound && agreeing > 0 ? std::min(rates.samples[agreeing - 1].step + 1, design.timeline.steps) : 0};
}

} // namespace

Audit audit(const Plan& design, const LoggedRun& log, Step mostSamples) {
    const Strings& chosen = log.roles().of(Meaning::Rate);
    const Rates rates = chosen.empty() || log.content().find(chosen.front())->points.empty()
                            ? Rates()
                            : ratesOf(design, log, chosen.front(), mostSamples);
    if (rates.samples.empty()) {
        throw InputError("", "found no rate among the log's series");
    }
    const Audit first = auditOf(design, rates);
    // A design with one group says nothing of the others.
    for (const std::string& name :
         design.groups.size() > 1 && first.fault == RateFault::None ? log.roles().otherRates : Strings()) {
        if (const Rates others = ratesOf(design, log, name, mostSamples); !others.samples.empty()) {
            if (Audit other = auditOf(design, others); other.fault != RateFault::None) {
                other.reason = cat(quote(name), " is no group's rate. ", other.reason);
                return other;
            }
        }
    }
    return first;
}

} // namespace lrlab
