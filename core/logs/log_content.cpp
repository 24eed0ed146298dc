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
    for (const auto& [meaning, place] : leaders_) {
        const LoggedSeries& series = series_[place];
        if (series.isUnnumbered && series.points.size() > 2) {
            notices.push_back(cat(quote(series.name), " was logged with no steps, so each value is one"));
        } else if (series.overwritten > 3 && 2 * series.overwritten > series.points.size()) {
            notices.push_back(
                cat(quote(series.name), " has several values at a step, of which the last is taken"));
        }
    }
    return notices;
}

void LogContent::addSeries(const std::string& name) {
    places_.emplace(name, series_.size());
    series_.push_back({meaningOf(name), name});
    const LoggedSeries& added = series_.back();
    if (added.meaning == Meaning::Rate || added.meaning == Meaning::Loss) {
        std::size_t& leader = leaders_.try_emplace(added.meaning, series_.size() - 1).first->second;
        series_[leader].leads = false;
        leader = added.doubt < series_[leader].doubt ? series_.size() - 1 : leader;
        series_[leader].leads = true;
    }
}

void LogContent::add(const LogNews& news) {
    for (const std::string& name : news.names) {
        addSeries(name);
    }
    for (const LogPoint& point : news.points) {
        if (point.series >= series_.size() || point.step < 0 || point.step > limits::scheduleSteps) {
            throw InputError("", "a value is of no series, or its step is out of range");
        }
        add(point);
        series_[point.series].hasNews = true;
    }
    std::ranges::for_each(series_, [](LoggedSeries& series) { series.hasNews = false; });
    clock_.reach(reached_ + 1, news.lastWrittenAt);
    facts_ = news.facts;
}

bool LogContent::countIfUnnumbered(LoggedSeries& series, const LogPoint& point) {
    if (point.step == 0) {
        append(series, {point.series, series.points.end(), point.value, point.time});
        return true;
    }
    series.isUnnumbered = false;
    if (const std::optional<double> latest = series.points.last(); series.points.size() > 1) {
        if (series.leads && reached_ + 1 == series.points.size()) {
            reached_ = 0;
            clock_.goBackTo(1);
        }
        series.points = {};
        series.points.add(0, *latest);
        series.arrivals.resize(1);
        ++series.revision;
    }
    return false;
}

void LogContent::goBack(LoggedSeries& series, const LogPoint& point) {
    if (series.leads) {
        restart(series, point.step);
        restarted_ = point.series;
    }
    dropFrom(series, point.step);
    append(series, point);
}

void LogContent::add(const LogPoint& point) {
    LoggedSeries& series = series_[point.series];
    if (series.isUnnumbered && countIfUnnumbered(series, point)) {
        return;
    }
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
    } else if (doubtful && doubtful->step < point.step) {
        goBack(series, *doubtful);
        append(series, point);
    } else if (point.step < last && series.leads && point.step > 0) {
        goBack(series, point);
    } else if (point.step < last) {
        // A summary is often given no step, and a test after the training counts afresh.
        series.doubtful = point;
    } else if (point.value != series.points.last()) {
        series.overwritten += series.hasNews ? 1 : 0;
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
    if (series.leads && point.step > reached_) {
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
    // One that has gone much further counts in another unit.
    const Step furthest = last + std::max(2 * spacing, last / 10);
    if (leader.lags() || reached_ > furthest) {
        return;
    }
    for (LoggedSeries& other : series_) {
        if (const std::optional<LogPoint> first = other.doubtful; first && first->step == step) {
            other.doubtful.reset();
            dropFrom(other, step);
            append(other, *first);
        } else if (other.lags()) {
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
