#pragma once

#include "core/logs/log_clock.h"
#include "core/logs/log_news.h"
#include "core/logs/series_names.h"
#include "core/results/series.h"

namespace lrlab {

/// One of a log's series, by the steps that the log gives.
struct LoggedSeries : NameMeaning {
    std::string name;
    Series points;
    /// Counts the times that points were taken back or changed.
    int revision = 0;

    /// The step that training had reached when each was written. Kept only while it lags far behind that.
    std::vector<Step> arrivals;
    /// A point that went back, which may be a stray one or the first of a restart.
    std::optional<LogPoint> doubtful;

    /// The likeliest rate and the likeliest training loss show where a run is.
    bool leads = false;
    /// Every point so far came with step 0, as when a loop gives none, and so they are counted.
    bool isUnnumbered = true;
    /// How many of its values gave way to another at the same step.
    Step overwritten = 0;
    /// Of the news being added. A value that later news replace may have been a half-written one.
    bool hasNews = false;

    /// Whether it counts epochs in a log whose other series count steps.
    bool lags() const;
    /// Of the log's own steps, even if it lags.
    Step placeOf(Step index) const {
        return lags() ? std::max<Step>(0, arrivals[index]) : points.stepAt(index);
    }
};

/// A log's values. Those that a restart abandoned have given way to the later ones.
class LogContent {
public:
    /// Throws an InputError for a point that is of no series or out of range.
    void add(const LogNews& news);

    /// In the order of their first values.
    const std::vector<LoggedSeries>& allSeries() const { return series_; }
    /// Null when there is none.
    const LoggedSeries* find(std::string_view name) const;
    const LogFacts& facts() const { return facts_; }
    const LogClock& clock() const { return clock_; }
    bool empty() const;
    /// The facts' own, and those of restarts.
    Strings notices() const;

private:
    void add(const LogPoint& point);
    void addSeries(const std::string& name);
    /// Returns whether it has been dealt with.
    bool countIfUnnumbered(LoggedSeries& series, const LogPoint& point);
    void goBack(LoggedSeries& series, const LogPoint& point);
    void append(LoggedSeries& series, const LogPoint& point);
    void restart(LoggedSeries& leader, Step step);
    void dropBefore(Step step);

    std::vector<LoggedSeries> series_;
    std::map<std::string, std::size_t, std::less<>> places_;
    /// The places of the series that lead.
    std::map<Meaning, std::size_t> leaders_;
    LogFacts facts_;
    LogClock clock_;
    /// The last step of any series that leads.
    Step reached_ = -1;
    /// The series that went back last, until its next point.
    std::optional<std::uint32_t> restarted_;
    Step restarts_ = 0;
    Step lastRestart_ = 0;
};

} // namespace lrlab
