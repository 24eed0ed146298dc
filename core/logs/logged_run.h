#pragma once

#include "core/logs/log_result.h"

#include <chrono>

namespace lrlab {

/// What is kept of a log besides its values.
struct LogSettings {
    LogAddress address;
    LogChoices choices;
    /// Whether the design's past is locked to it. Empty until that has been decided.
    std::optional<bool> locksPast;

    bool operator==(const LogSettings&) const = default;
};

/// A run that is trained elsewhere, as far as its log has told.
class LoggedRun {
public:
    explicit LoggedRun(LogSettings given) : settings(std::move(given)) {}

    /// When the log has been read anew and holds another run, this one keeps its values and stops following,
    /// and that one is returned. Throws as `LogContent::add` does.
    std::shared_ptr<LoggedRun> take(const LogNews& news);
    /// Whether its log is to be read for what is new.
    bool isFollowed() const { return isFollowed_; }
    void startFollowing();
    /// For a reading that ends early. What has been read anew is dropped.
    void stopFollowing(std::string reason = {});
    /// Brings the result up to date with the values, the choices, the time, and the length of the design's
    /// epoch. Returns whether it has changed.
    bool refresh(std::optional<Step> designEpoch);

    const LogContent& content() const { return content_; }
    const LogRoles& roles() const { return roles_; }
    /// It is another object whenever more has changed than its end.
    ResultPtr result() const { return result_.get(); }
    const LogPlacing& placing() const { return result_.placing(); }
    /// Counts the changes to its values.
    Step edition() const { return edition_; }

    /// The share that has been read, while there is more.
    std::optional<double> reading() const {
        return share_ < 1 && isFollowed_ ? std::optional(share_) : std::nullopt;
    }
    /// It was stopped before all had been read.
    bool isPartial() const { return isPartial_; }
    /// Why its log cannot be read now; empty when it can.
    const std::string& failure() const { return failure_; }
    double secondsSinceWritten() const;
    /// Whether it seems to be training now.
    bool isInProgress() const;
    /// The steps that its log says it is to take; 0 when it does not.
    Step length() const { return roles_.countsEpochs ? 0 : content_.facts().length; }
    /// Until it has taken `total` steps, at its present pace.
    std::optional<double> secondsLeft(Step total) const;

    LogSettings settings;

private:
    using Clock = std::chrono::steady_clock;

    std::optional<RunStatus> statusNow() const;

    LogContent content_;
    /// While the log is read anew, and what was known of it is still shown.
    std::optional<LogContent> fresh_;
    LogRoles roles_;
    LogResult result_;
    bool isFollowed_ = true;
    double share_ = 0;
    bool isPartial_ = false;
    std::string failure_;
    Clock::time_point heardAt_;
    double ageThen_ = HUGE_VAL;
    Step edition_ = 0;
    /// What the result was last made from.
    std::tuple<Step, LogChoices, std::optional<Step>> shown_{-1, {}, {}};
};

using LogPtr = std::shared_ptr<LoggedRun>;

} // namespace lrlab
