#include "core/import/logged_rate.h"

#include "core/analysis/recognition.h"

#include <algorithm>
#include <numbers>
#include <set>

namespace lrlab::importing {
namespace {

/// By update, where the entry of step s has the rate of update s − `lag`.
CurveSamples byUpdate(CurveSamples logged, Step lag, Step end) {
    for (CurveSample& sample : logged) {
        sample.step -= lag;
    }
    std::erase_if(logged, [&](const CurveSample& sample) { return sample.step < 0 || sample.step >= end; });
    return logged;
}

/// Where a straight or a cosine fall from the top through the last sample would reach 0, and the log's own
/// end.
std::set<Step> likelyEnds(const CurveSamples& samples) {
    const CurveSample top = std::ranges::max(samples, {}, &CurveSample::value);
    const CurveSample& last = samples.back();
    std::set<Step> ends{last.step, last.step + 1, 2 * last.step - samples[samples.size() - 2].step};
    const double left = last.value / top.value;
    for (const double passed : {1 - left, std::acos(2 * left - 1) / std::numbers::pi}) {
        const double end = static_cast<double>(top.step) + static_cast<double>(last.step - top.step) / passed;
        if (end >= static_cast<double>(last.step) && end < limits::scheduleSteps) {
            for (const int digits : {1, 2, 3, 4}) {
                ends.insert(std::llround(roundToDigits(end, digits)));
            }
            ends.insert({std::llround(end) - 1, std::llround(end), std::llround(end) + 1});
        }
    }
    std::erase_if(
        ends, [&](Step end) { return end < std::max<Step>(1, last.step) || end > limits::scheduleSteps; });
    return ends;
}

} // namespace

Step setLoggedRate(Imported& imported, const LoggedRate& rate, Step steps) {
    const CurveSamples& logged = rate.samples;
    Step lag = rate.lag;
    Strings& notices = imported.notices;
    std::optional<Recognised> known = recogniseSchedule(byUpdate(logged, lag, steps), steps, rate.tolerance);
    const auto isRounder = [&](const std::optional<Recognised>& other) {
        return other && (!known || other->digits < known->digits);
    };
    if (const auto other = recogniseSchedule(byUpdate(logged, 1 - lag, steps), steps, rate.tolerance);
        isRounder(other)) {
        known = other;
        lag = 1 - lag;
    }
    // Some delay would fit any few rates.
    const auto late = (!known || known->digits > 1) && steps > 24
                          ? recogniseSchedule(byUpdate(logged, 0, steps + 1), steps, rate.tolerance, true)
                          : std::nullopt;
    if (isRounder(late)) {
        known = late;
        lag = rate.lag;
        notices.push_back(
            cat("the logged rates fall up to ", counted(std::max<Step>(1, late->delay - lag), "step"),
                " behind this schedule, as when fp16's scaler skips updates; the design has none skipped"));
    }
    Project& project = imported.project;
    const Step last = logged.back().step;
    if (known) {
        notices.push_back(
            cat("lr: this ", known->curve.kind().name, " curve has all ",
                counted(std::ssize(byUpdate(logged, lag, steps)), "logged rate"),
                known->hasRivals ? ", though the log is too sparse to settle the warm-up" : ""));
        project.curves[Channel::Lr] = known->curve;
    } else {
        notices.emplace_back("no standard schedule has all the logged rates, so they are kept as they are");
        project.curves[Channel::Lr] = curveThrough(byUpdate(logged, lag, steps + 1), 1, "lr", notices);
    }
    // A rate that has not begun to fall may do so in any way.
    const bool showsRest = known && (known->decays || 10 * last >= 9 * steps);
    project.length = Duration::ofSteps(showsRest ? steps : last);
    if (last < steps) {
        notices.push_back(cat("the log ends after ", grouped(last), " of ", counted(steps, "step"),
                              showsRest ? ", and the curve goes on as it began"
                                        : ", and does not show the rest, so the design ends there"));
    }
    return lag;
}

std::optional<Step> likelyLengthOf(const LoggedRate& rate) {
    // Early in a decay several lengths fit, of which the roundest is likeliest.
    std::set<std::tuple<int, std::size_t, bool, Step>> fits;
    for (const Step end : likelyEnds(rate.samples)) {
        for (const Step lag : {0, 1}) {
            const std::optional<Recognised> known =
                recogniseSchedule(byUpdate(rate.samples, lag, end), end, rate.tolerance);
            if (known && known->decays && known->curve.kind().name != "inverse_sqrt") {
                fits.emplace(known->digits, cat(end).find_last_not_of('0'), lag != rate.lag, end);
            }
        }
    }
    return fits.empty() ? std::nullopt : std::optional(std::get<Step>(*fits.begin()));
}

} // namespace lrlab::importing
