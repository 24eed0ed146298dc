#pragma once

#include "core/logs/log_content.h"

#include <array>
#include <functional>

namespace lrlab {

/// Which of a log's series are shown as what.
struct LogRoles {
    /// By Meaning. Several are added up, as the parts of a loss; those of `Other` each get a lane.
    std::array<Strings, 5> series;
    /// The rates of the other groups.
    Strings otherRates;
    bool countsEpochs = false;

    const Strings& of(Meaning meaning) const { return series.at(static_cast<std::size_t>(meaning)); }
    bool operator==(const LogRoles&) const = default;
};

/// What the user has said. The rest is found from the names.
struct LogChoices {
    std::array<std::optional<Strings>, 5> series;
    std::optional<bool> countsEpochs;
    /// For a log that counts epochs, in place of the design's.
    std::optional<Step> epochSteps;

    std::optional<Strings>& of(Meaning meaning) { return series.at(static_cast<std::size_t>(meaning)); }
    bool operator==(const LogChoices&) const = default;
};

/// Each of their names is of a series that the log has.
LogRoles rolesOf(const LogContent& content, const LogChoices& choices = {});

/// Such as `the rate is “lr”, the loss “a” + “b”, and there is no validation loss`.
std::string rolesText(const LogRoles& roles);

/// Hands over the sum of those series at each of the first one's places, from its point `from` on. Returns
/// where to go on from once the log has grown.
Step forEachSum(const LogContent& content, const Strings& names, Step from,
                const std::function<void(Step place, double value)>& take);

} // namespace lrlab
