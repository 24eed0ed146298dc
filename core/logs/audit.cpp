#include "core/logs/audit.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/logs/audit_reason.h"
#include "core/project/edits.h"

#include <algorithm>
#include <set>
#include <utility>

namespace lrlab {
namespace {

using Sample = RateMatch::Sample;

/// One of a log's rates, by the design's steps.
struct Rates {
    std::vector<Step> offsets;
    /// From lrlab's steps to the numbers in the log.
    Step first = 0;
    /// Its steps, where the log counts epochs; else 0.
    Step epoch = 0;
    std::vector<Sample> samples;
    /// The step from which none is finite.
    std::optional<Step> lostAt;
};

Rates byEpoch(const LoggedSeries& series, Step epoch) {
    epoch = std::min(epoch, limits::scheduleSteps);
    // At its end, after the scheduler's step, or at its start. A resumed log does not show how it counts.
    Rates rates{.offsets = {0, 1, 1 - epoch}, .epoch = epoch};
    if (series.points.stepAt(0) > 1) {
        rates.offsets.insert(rates.offsets.end(), {epoch, epoch + 1});
    }
    return rates;
}

/// Fills in the samples, of which the series must have one.
Rates ratesOf(const LoggedSeries& series, Rates rates, Step mostSamples) {
    const Series& points = series.points;
    const LogPlacing placing = rates.epoch > 0 ? LogPlacing{std::min<Step>(1, points.stepAt(0)), rates.epoch}
                                               : LogPlacing{rates.first};
    const Step stride = mostSamples == never ? 1 : stairCount(points.size(), mostSamples);
    bool hasGaps = false;
    for (Step index = 0; index < points.size();) {
        const Step step = std::min(placing.stepOf(points.stepAt(index)), 2 * limits::scheduleSteps);
        const double rate = points.values()[index];
        if (std::isfinite(rate)) {
            hasGaps |= std::exchange(rates.lostAt, std::nullopt).has_value();
            rates.samples.push_back({step, rate});
        } else if (!hasGaps) {
            rates.lostAt = rates.lostAt.value_or(step);
        }
        index = std::isfinite(rate) && index + 1 < points.size() ? std::min(index + stride, points.size() - 1)
                                                                 : index + 1;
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
    return match.holds({.scale = scale}) ||
           (miss < static_cast<std::size_t>(changed - rates.samples.begin()) &&
            match.skipsUnder({.scale = scale}));
}

/// The group that it follows, or else the fastest.
Audit auditOf(const Plan& design, const Rates& rates) {
    std::size_t group = fastestGroup(design);
    std::set<std::tuple<const PlannedCurve*, double, Step>> tried;
    for (std::size_t i = 0; i < design.groups.size() && design.groups.size() > 1; ++i) {
        if (tried.emplace(&design.rate(i), design.groups[i].lrScale, design.groups[i].thawsAt).second &&
            RateMatch(rates.samples, appliedRate(design, i), rates.offsets).holds({})) {
            group = i;
            break;
        }
    }
    const RateMatch match(rates.samples, appliedRate(design, group), rates.offsets);
    Diagnosis found = diagnose(match, design.timeline.stepsPerEpoch);
    const std::size_t miss = found.miss.index;
    const Step change = startOfPresent(design.rate(group).spec);
    const bool partsAtChange = change > 0 && found.fault == RateFault::Other &&
                               rates.samples[miss].step >= change &&
                               (miss < 2 || rates.samples[miss - 2].step <= change);
    if (const bool isEarlier = followsEarlierCurve(design, group, rates, miss); isEarlier || partsAtChange) {
        return {RateFault::Other, static_cast<double>(rates.samples[miss].step + rates.first),
                cat("The run ", isEarlier ? "still follows the earlier curve, and " : "",
                    "has not taken up the change at step ", grouped(change), ". Resume it with the export."),
                change, isEarlier ? Audit::Course::Earlier : Audit::Course::Other};
    }
    if (found.fault == RateFault::None && rates.lostAt) {
        const Step step = *rates.lostAt + rates.first;
        return {RateFault::Other, static_cast<double>(step),
                cat("From step ", grouped(step), " on the logged rate is not a finite number."),
                *rates.lostAt};
    }
    // Any step of an epoch will do for its rate, so only whole ones can be told.
    if (found.fault == RateFault::Delay && rates.epoch > 0) {
        const auto epoch = static_cast<double>(rates.epoch);
        found.amount =
            found.amount > epoch / 2 ? epoch * std::max(1.0, std::floor(found.amount / epoch)) : found.amount;
    }
    const bool follows = found.fault == RateFault::None ||
                         (found.fault == RateFault::Delay &&
                          found.amount <= static_cast<double>(mostSkipsBy(rates.samples.back().step)));
    const std::size_t agreeing =
        follows ? rates.samples.size() : (found.fault == RateFault::Other ? miss : 0);
    return {found.fault,
            found.amount + static_cast<double>(found.fault == RateFault::Other ? rates.first : 0),
            reasonFor(found, match, design.timeline.stepsPerEpoch, rates.first),
            agreeing > 0 ? std::min(rates.samples[agreeing - 1].step + 1, design.timeline.steps) : 0,
            follows ? Audit::Course::Design : Audit::Course::Other};
}

/// A series that lags may count epochs, or count updates where the loss counts batches.
Audit auditSeries(const Plan& design, const LoggedRun& log, const LoggedSeries& series, Step mostSamples) {
    const std::optional<Step> epoch =
        log.settings.choices.epochSteps ? log.settings.choices.epochSteps : design.timeline.stepsPerEpoch;
    if (log.roles().countsEpochs && !epoch) {
        throw InputError("", "the log has its rate by epoch, and the steps in an epoch are not known");
    }
    if (log.roles().countsEpochs) {
        return auditOf(design, ratesOf(series, byEpoch(series, *epoch), mostSamples));
    }
    Audit byStep =
        auditOf(design, ratesOf(series, {.offsets = {0, 1, -1}, .first = log.placing().first}, mostSamples));
    if (!series.lags()) {
        return byStep;
    }
    if (epoch && byStep.fault != RateFault::None) {
        return auditOf(design, ratesOf(series, byEpoch(series, *epoch), mostSamples));
    }
    // The run's steps are then not the design's.
    byStep.followed = 0;
    byStep.course = Audit::Course::Other;
    return byStep;
}

bool hasRates(const LoggedSeries& series) {
    return std::ranges::any_of(series.points.values(), [](double rate) { return std::isfinite(rate); });
}

} // namespace

Audit audit(const Plan& design, const LoggedRun& log, Step mostSamples) {
    const Strings& chosen = log.roles().of(Meaning::Rate);
    if (chosen.empty() || !hasRates(*log.content().find(chosen.front()))) {
        throw InputError("", "found no rate among the log's series");
    }
    Audit first = auditSeries(design, log, *log.content().find(chosen.front()), mostSamples);
    // A design with one group says nothing of the others.
    for (const std::string& name :
         design.groups.size() > 1 && first.fault == RateFault::None ? log.roles().otherRates : Strings()) {
        const LoggedSeries& series = *log.content().find(name);
        if (Audit other = hasRates(series) ? auditSeries(design, log, series, mostSamples) : Audit();
            other.fault != RateFault::None) {
            other.reason = cat(quote(name), " is no group's rate. ", other.reason);
            return other;
        }
    }
    return first;
}

} // namespace lrlab
