#include "core/import/epoch_stairs.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lrlab::importing {
namespace {

/// Whether each rate is of the epoch after the last one's. A row with no epoch is of the next row's.
bool comesOnceAnEpoch(const std::vector<LogRow>& rows) {
    std::optional<double> epoch;
    std::optional<double> ofLaterRate;
    int matches = 0;
    for (std::size_t left = rows.size(); left > 0; --left) {
        const LogRow& row = rows[left - 1];
        epoch = row.epoch ? row.epoch : epoch;
        if (epoch && *epoch != std::floor(*epoch)) {
            return false;
        }
        if (row.hasRate && epoch) {
            if (ofLaterRate && *ofLaterRate != *epoch + 1) {
                return false;
            }
            matches += std::exchange(ofLaterRate, epoch) ? 1 : 0;
        }
    }
    return matches > 0;
}

} // namespace

bool holdForEpochs(Series& series, const std::vector<LogRow>& rows, bool isLightnings) {
    std::vector<Step> steps;
    for (const LogRow& row : rows) {
        if (row.hasRate) {
            steps.push_back(row.step);
        }
    }
    if (steps.size() < 2 || steps[1] - steps[0] < 2 || !std::ranges::is_sorted(rows, {}, &LogRow::step)) {
        return false;
    }
    // By the step, Lightning's monitor logs at 49, 99 and on, and by the epoch at each one's start.
    const bool isAtStarts = steps.front() <= 1 || (isLightnings && !rows.front().epoch &&
                                                   steps.front() % (steps[1] - steps[0]) == 0);
    if (!comesOnceAnEpoch(rows) && (!isLightnings || steps.front() != 0)) {
        return false;
    }
    // Where the steps are counts of updates, such as 50, 100 and 150, an epoch's last is the next one's
    // first.
    const bool counts = isAtStarts ? steps.front() == 1 : steps[1] == 2 * steps[0];
    series.holdsUntil = rows.back().step + (counts ? 0 : 1);
    for (GroupSeries& group : series.groups) {
        for (CurveSamples& samples : group.channels.items) {
            for (Step start = 0; CurveSample & sample : samples) {
                sample.step = isAtStarts ? std::max<Step>(0, sample.step - (counts ? 1 : 0))
                                         : std::exchange(start, sample.step + (counts ? 0 : 1));
            }
        }
    }
    return true;
}

} // namespace lrlab::importing
