#include "core/logs/log_content.h"

#include "core/base/input_error.h"

#include <algorithm>
#include <utility>

namespace lrlab {
namespace {

/// An epoch of fewer steps cannot be told from a series that is written late.
constexpr Step fewestEpochSteps = 4;

void dropFrom(LoggedSeries& series, Step step) {
    if (step < series.points.end()) {
        series.points.dropFrom(step);
        series.arrivals.resize(std::min(series.arrivals.size(), series.points.values().size()));
        ++series.revision;
    }
}

} // namespace

bool LoggedSeries::lags() const {
    const Step count = points.size();
    // Files that are read one after the other give all of a series the same arrival.
    return count > 0 && std::ssize(arrivals) == count &&
           fewestEpochSteps * (points.end() - 1) < arrivals.back() && points.end() <= 10 * count + 1 &&
           (count == 1 || arrivals[count - 2] < arrivals.back());
}

const LoggedSeries* LogContent::find(std::string_view name) const {
    const auto found = places_.find(name);
    return found == places_.end() ? nullptr : &series_[found->second];
}

bool LogContent::empty() const { return std::ranges::all_of(series_, &Series::empty, &LoggedSeries::points); }

Strings LogContent::notices() const {
    Strings notices = facts_.notices;
    if (restarts_ > 0) {
        notices.push_back(cat(restarts_ == 1 ? "the run went back once,"
                                             : cat("the run went back ", grouped(restarts_), " times, last"),
                              " to ", facts_.countsEpochs ? "epoch " : "step ", grouped(lastRestart_),
                              "; what it abandoned is left out"));
    }
    return notices;
}

void LogContent::add(const LogNews& news) {
    for (const std::string& name : news.names) {
        places_.emplace(name, series_.size());
        series_.push_back({meaningOf(name), name});
    }
    for (const LogPoint& point : news.points) {
        if (point.series >= series_.size() || point.step < 0 || point.step > limits::scheduleSteps) {
            throw InputError("", "a value is of no series, or its step is out of range");
        }
        add(point);
    }
    clock_.reach(reached_ + 1, news.lastWrittenAt);
    facts_ = news.facts;
}

void LogContent::add(const LogPoint& point) {
    LoggedSeries& series = series_[point.series];
    const Step last = series.points.end() - 1;
    const std::optional<LogPoint> doubtful = std::exchange(series.doubtful, std::nullopt);
    if (point.step > last) {
        // A run whose first entry comes after just one interval began from nothing, and not from a
        // checkpoint.
        if (restarted_ == point.series && std::exchange(restarted_, std::nullopt) && last == lastRestart_ &&
            2 * last <= point.step) {
            dropBefore(last);
        }
        append(series, point);
    } else if (point.step < last && series.leads()) {
        restart(series, point.step);
        restarted_ = point.series;
        append(series, point);
    } else if (doubtful && doubtful->step < point.step) {
        dropFrom(series, doubtful->step);
        append(series, *doubtful);
        append(series, point);
    } else if (point.step < last) {
        // A test after the training often starts counting afresh.
        series.doubtful = point;
    } else if (point.value != series.points.last()) {
        dropFrom(series, point.step);
        append(series, point);
    }
}

void LogContent::append(LoggedSeries& series, const LogPoint& point) {
    constexpr Step countsToTell = 3;
    if (std::ssize(series.arrivals) == series.points.size()) {
        if (series.points.size() < countsToTell || fewestEpochSteps * point.step < reached_) {
            series.arrivals.push_back(reached_);
        } else {
            series.arrivals = {};
        }
    }
    series.points.add(point.step, point.value);
    if (series.leads() && point.step > reached_) {
        reached_ = point.step;
        clock_.reach(reached_ + 1, point.time);
    }
}

void LogContent::dropBefore(Step step) {
    for (LoggedSeries& series : series_) {
        const Series all = series.points;
        const Step kept = series.lags()
                              ? std::ranges::lower_bound(series.arrivals, step) - series.arrivals.begin()
                              : all.countBefore(step);
        if (kept > 0) {
            series.points = {};
            for (Step index = kept; index < all.size(); ++index) {
                series.points.add(all.stepAt(index), all.values()[index]);
            }
            series.arrivals.erase(series.arrivals.begin(),
                                  series.arrivals.begin() + std::min(kept, std::ssize(series.arrivals)));
            ++series.revision;
        }
    }
    lastRestart_ = 0;
}

void LogContent::restart(LoggedSeries& leader, Step step) {
    const Series& points = leader.points;
    const Step last = points.end() - 1;
    const Step spacing = points.size() > 1 ? last - points.stepAt(points.size() - 2) : last;
    const bool leaderLags = leader.lags();
    dropFrom(leader, step);
    // One that has gone much further counts in another unit.
    const Step furthest = last + std::max(2 * spacing, last / 10);
    if (leaderLags || reached_ > furthest) {
        return;
    }
    for (LoggedSeries& other : series_) {
        if (other.lags()) {
            const auto kept = std::ranges::upper_bound(other.arrivals, step) - other.arrivals.begin();
            dropFrom(other, kept < other.points.size() ? other.points.stepAt(kept) : other.points.end());
        } else if (other.points.end() <= furthest + 1) {
            dropFrom(other, step + 1);
        }
    }
    reached_ = step - 1;
    clock_.goBackTo(step);
    ++restarts_;
    lastRestart_ = step;
}

} // namespace lrlab
