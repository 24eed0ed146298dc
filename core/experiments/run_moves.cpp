// A run whose engine is lost trains its steps again on another, and keeps the record that it had.
#include "core/experiments/run.h"

#include "core/base/overloaded.h"

#include <cmath>
#include <utility>

namespace lrlab {
namespace {

template <class Stepped> bool has(const std::vector<Stepped>& earlier, const Stepped& one) {
    return !earlier.empty() && one.step <= earlier.back().step;
}

void dropFirst(Numbers& values, Step count) {
    values.erase(values.begin(), values.begin() + std::min(count, std::ssize(values)));
}

} // namespace

void Run::move() {
    if (cancelled_) {
        record_.status = RunStatus::Stopped;
        return;
    }
    // The checkpoint went with the engine, but the plan holds the way to it.
    if (std::exchange(setup_.resumesFrom, 0) != 0) {
        setup_.resumesAt.reset();
    }
    if (const PlanPtr other = std::exchange(steerTo_, nullptr); other && record_.steps() <= steerFrom_) {
        plan_ = other;
    }
    movedAt_ = record_.steps();
    sent_ = reached_ = inheritedSteps();
    weights_.clear();
    checkpoint_.clear();
    keepSnapshot_ = {};
    keptSteps_.clear();
    start();
    if (paused_) {
        send_(request::Pause{setup_.run, true});
    }
}

std::optional<Event> Run::unreported(const Event& event) {
    const auto unless = [&](bool known) { return known ? std::nullopt : std::optional(event); };
    const auto catchUp = [&](event::Metrics metrics) -> std::optional<Event> {
        const Step known =
            metrics.first == reached_ ? std::min(std::ssize(metrics.loss), record_.steps() - reached_) : 0;
        for (Step i = 0; i < known; ++i) {
            if (metrics.loss[i] != record_.loss[reached_ + i] && std::isfinite(record_.loss[reached_ + i])) {
                record_.inexact = cat("its first ", grouped(movedAt_),
                                      " losses are those of a lost engine, "
                                      "which rounded differently from the one that took over");
            }
            if (!std::isfinite(metrics.loss[i])) {
                record_.loss.back() = metrics.loss[i];
            }
        }
        reached_ += known;
        metrics.first += known;
        metrics.seconds = std::max(metrics.seconds, record_.seconds);
        dropFirst(metrics.loss, known);
        for (auto& [name, values] : metrics.extras) {
            dropFirst(values, known);
        }
        if (metrics.loss.empty()) {
            sendTables();
            stopIfDue();
            return std::nullopt;
        }
        return metrics;
    };
    return std::visit<std::optional<Event>>(
        Overloaded{[&](const event::Metrics& metrics) { return catchUp(metrics); },
                   [&](event::Statistics statistics) {
                       std::erase_if(statistics.samples,
                                     [&](const GroupSample& one) { return one.step < movedAt_; });
                       return Event(std::move(statistics));
                   },
                   [&](const event::Validation& one) { return unless(has(record_.validations, one)); },
                   [&](const event::Boundary& one) { return unless(has(record_.boundaries, one)); },
                   [&](const event::Sharpness& one) { return unless(has(record_.sharpness, one)); },
                   [&](const event::Kept& kept) { return unless(kept.step < movedAt_); },
                   [&](const auto&) { return unless(false); }},
        event);
}

} // namespace lrlab
