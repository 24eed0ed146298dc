#include "core/results/run_result.h"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/project/edits.h"
#include "core/project/run_cost.h"

namespace lrlab {

RunId newRunId() {
    static std::atomic<RunId> lastId = 0;
    return ++lastId;
}

const Series& RunResult::series(std::string_view name) const {
    static const Series none;
    const auto found = series_.find(name);
    return found == series_.end() ? none : found->second;
}

void RunResult::add(std::string_view name, Step step, double value) {
    const auto found = series_.find(name);
    (found == series_.end() ? series_[std::string(name)] : found->second).add(step, value);
    steps_ = std::max(steps_, step + 1);
}

void RunResult::set(std::string_view name, Series series) {
    steps_ = std::max(steps_, series.end());
    series_[std::string(name)] = std::move(series);
}

void RunResult::extend(std::string_view name, const std::function<void(Series&)>& addTo) {
    Series& series = series_[std::string(name)];
    addTo(series);
    steps_ = std::max(steps_, series.end());
}

void RunResult::replan(PlanPtr other) {
    // All leave before any returns, since two groups may have swapped names.
    std::vector<SeriesByName::node_type> renamed;
    for (std::size_t i = 0; i < std::min(plan->groups.size(), other->groups.size()); ++i) {
        for (const std::string_view name : metric::sampled) {
            if (auto node = series_.extract(metric::ofGroup(name, plan->groups[i].name))) {
                node.key() = metric::ofGroup(name, other->groups[i].name);
                renamed.push_back(std::move(node));
            }
        }
    }
    for (auto& node : renamed) {
        series_.insert(std::move(node));
    }
    plan = std::move(other);
}

std::optional<double> RunResult::finalValue(std::string_view name) const {
    return status == RunStatus::Finished ? series(name).last() : series(name).at(steps_ - 1);
}

bool RunResult::hasEma() const { return plan && plan->project.settings.find("ema"); }

bool RunResult::averageIsBetter() const {
    const std::optional<double> averaged = series(metric::averaged(metric::validationLoss)).last();
    return hasEma() && averaged && *averaged < series(metric::validationLoss).last();
}

std::string RunResult::judged(std::string_view name) const {
    return averageIsBetter() ? metric::averaged(name) : std::string(name);
}

std::optional<double> RunResult::score() const {
    return status == RunStatus::Finished
               ? scoreOf(finalValue(judged(metric::validationLoss)), finalValue(metric::loss))
               : std::nullopt;
}

std::optional<double> RunResult::secondsLeft(Step total, bool validates) const {
    const double cost = validates && plan ? validationCost(*plan) : 0;
    const auto workUntil = [&](Step step) {
        return static_cast<double>(step) +
               (cost > 0 ? cost * static_cast<double>(validationsWithin(*plan, step)) : 0);
    };
    const double reached = workUntil(steps_) + cost * validating;
    const double done = reached - workUntil(inheritedSteps);
    const double spent = validating > 0 ? secondsWhileValidating : seconds;
    return done > 0 ? std::optional(spent * std::max(0.0, workUntil(total) - reached) / done) : std::nullopt;
}

std::optional<double> peakRateOf(const RunResult& result) {
    if (result.plan) {
        return result.plan->peakRate(fastestGroup(*result.plan));
    }
    std::optional<double> peak;
    for (const double rate : result.series(metric::loggedRate).values()) {
        peak = std::isfinite(rate) && rate > peak ? rate : peak;
    }
    return peak;
}

std::optional<double> scoreOf(std::optional<double> validationLoss, std::optional<double> lastLoss) {
    const std::optional<double> loss = validationLoss ? validationLoss : lastLoss;
    return loss && std::isfinite(*loss) ? loss : std::nullopt;
}

} // namespace lrlab
