#include "core/logs/audit_reason.h"

#include <algorithm>

namespace lrlab {
namespace {

using Sample = RateMatch::Sample;

std::string paceReason(double pace, const RateMatch& match, std::optional<Step> epoch) {
    const Step count = std::llround(pace > 1 ? pace : 1 / pace);
    constexpr Step mostProcesses = 64;
    if (pace > 1) {
        const std::string fact =
            cat("The rate goes through the design ", grouped(count), " times too fast. ");
        const bool isLikeEpoch = count == epoch || (!epoch && count > mostProcesses);
        if (isLikeEpoch && match.samples().back().step * count <= match.design().steps() + count) {
            return fact + "Likely the log counts epochs, or a scheduler for epochs is stepped once a batch.";
        }
        return fact + (isLikeEpoch
                           ? "Likely a scheduler for epochs is stepped once a batch."
                           : cat("Likely the scheduler is stepped once for each of ", grouped(count),
                                 " processes, as Accelerate does, or once a batch under accumulation."));
    }
    return cat("The rate takes one step of the design in every ", grouped(count), ". ",
               count == epoch || (!epoch && count > mostProcesses)
                   ? "Likely the scheduler is stepped once an epoch, as Lightning does unless its interval "
                     "is \"step\"."
                   : cat("Likely the log counts batches and ", grouped(count),
                         " are accumulated into an update, or the scheduler is stepped once an epoch."));
}

std::string partingText(const RateMatch& match, const RateMatch::Miss& miss, Step first) {
    const Sample& sample = match.samples()[miss.index];
    const double designed = match.design().at(sample.step + miss.offset);
    int digits = 4;
    while (digits < 12 && brief(sample.rate, digits) == brief(designed, digits)) {
        ++digits;
    }
    return cat("At step ", grouped(sample.step + first), " the log has ", brief(sample.rate, digits),
               " and the design ", brief(designed, digits), ". ");
}

const char* otherCause(const RateMatch& match, const RateMatch::Miss& miss, Step epoch) {
    const std::vector<Sample>& samples = match.samples();
    const auto [lowest, highest] = std::ranges::minmax(samples, {}, &Sample::rate);
    if (samples[miss.index].step > match.design().steps()) {
        return "The run is longer than the design.";
    }
    if (lowest.rate == highest.rate && samples.size() > 2) {
        return "The rate never changes, so likely no scheduler is stepped.";
    }
    if (epoch > 1 && match.holds({[=](Step step) { return step - step % epoch; }})) {
        return "The rate is the design's at the start of each epoch, and is held until the next.";
    }
    const auto warm = static_cast<std::size_t>(
        std::ranges::upper_bound(samples, match.design().highestStep(), {}, &Sample::step) - samples.begin());
    if (miss.index < warm && warm + 1 < samples.size() && match.firstMiss({}, warm).index == samples.size()) {
        return "Only the warm-up differs: likely it starts from another rate, or counts its steps from 1.";
    }
    return "Likely the run was given another shape, warm-up or length.";
}

} // namespace

std::string reasonFor(const Diagnosis& found, const RateMatch& match, std::optional<Step> epoch, Step first) {
    const std::vector<Sample>& samples = match.samples();
    const Step whole = std::llround(std::min(found.amount, 1e15));
    switch (found.fault) {
    case RateFault::None: return "The logged rate is the design's throughout.";
    case RateFault::Pace: return paceReason(found.amount, match, epoch);
    case RateFault::Delay:
        return cat("The rate is ", counted(whole, "step"), " behind the design. Likely ",
                   whole <= mostSkipsBy(samples.back().step)
                       ? "updates were skipped, as fp16's scaler does after an overflow."
                       : "the scheduler was started late.");
    case RateFault::Scale: {
        const bool onlyRose =
            std::ranges::is_sorted(samples, {}, &Sample::rate) && samples.front().rate < samples.back().rate;
        return cat("The rate is ", brief(found.amount, 4),
                   " times the design's. Likely it is scaled with the batch size or the number of processes, "
                   "or is another group's",
                   onlyRose ? "; this early, a warm-up of another length looks the same." : ".");
    }
    case RateFault::Restart:
        return cat("The design starts over at step ", grouped(whole),
                   ". Likely the run was resumed without its scheduler's state.");
    case RateFault::Other:
        return partingText(match, found.miss, first) + otherCause(match, found.miss, epoch.value_or(1));
    }
    return {};
}

} // namespace lrlab
