#pragma once

#include "core/logs/log_roles.h"
#include "core/results/run_result.h"

#include <utility>

namespace lrlab {

/// How a log's steps become lrlab's, which count updates from 0.
struct LogPlacing {
    /// The log's number for its first update or epoch.
    Step first = 0;
    /// The steps in each of its own.
    Step stride = 1;

    /// An epoch's values are those of its last step.
    Step stepOf(Step logged) const { return std::max<Step>(0, (logged - first + 1) * stride - 1); }
    bool operator==(const LogPlacing&) const = default;
};

/// A log's chosen series under lrlab's names and steps. Keeping up with the log costs what is new.
class LogResult {
public:
    /// With no `epochSteps`, a log that counts epochs has a step for each.
    void update(const LogContent& content, const LogRoles& roles, std::optional<Step> epochSteps);
    /// The next update is of other values altogether.
    void forget() { tracks_.clear(); }
    /// Returns whether that is a change.
    bool setStatus(std::optional<RunStatus> status) {
        return std::exchange(result_->status, status) != status;
    }

    ResultPtr get() const { return result_; }
    const LogPlacing& placing() const { return placing_; }

private:
    /// One of the result's series, and what it is made of.
    struct Track {
        std::string name;
        Strings parts;
        int revision = 0;
        bool lags = false;
        double scale = 1;

        bool operator==(const Track&) const = default;
    };

    static std::vector<Track> tracksOf(const LogContent& content, const LogRoles& roles);

    std::shared_ptr<RunResult> result_ = std::make_shared<RunResult>();
    LogPlacing placing_;
    std::vector<Track> tracks_;
    /// How many points of each have been taken.
    std::vector<Step> taken_;
};

} // namespace lrlab
