#include "core/experiments/run.h"

#include "core/base/overloaded.h"
#include "core/protocol/wire.h"

#include <algorithm>
#include <atomic>
#include <cmath>

namespace lrlab {
namespace {

/// Keeps a table well under the cap on a message, and quick to write.
constexpr Step valuesInTable = 16'384;

RunSetup setupOf(const Plan& plan, const RunOptions& options) {
    static std::atomic<RunId> lastId = 0;
    RunSetup setup{++lastId, trainableTask(plan), {}, plan.timeline.steps, {}, options.fetchWeights};
    if (options.validate) {
        setup.validateEvery = plan.validateEvery;
    }
    for (const GroupPlan& group : plan.groups) {
        Strings names;
        for (const TensorInfo& parameter : group.parameters) {
            names.push_back(parameter.name);
        }
        setup.groups.push_back({group.name, names, group.optimizer, group.curves, group.lrScale,
                                std::min(group.thawsAt, setup.steps)});
    }
    return setup;
}

} // namespace

Run::Run(PlanPtr plan, SendRequest send, RunOptions options)
    : plan_(std::move(plan)), send_(std::move(send)), setup_(setupOf(*plan_, options)) {}

void Run::start() {
    started_ = true;
    send_(request::Start{{setup_}});
    sendTables();
}

void Run::holdAt(Step step) {
    hold_ = step;
    if (started_) {
        sendTables();
    }
}

void Run::sendTables() {
    const Step window = std::max<Step>(1, valuesInTable / std::ssize(plan_->curves));
    const Step end = std::min(setup_.steps, hold_);
    // A window ahead of the one in use, so that the engine does not wait.
    while (sent_ < end && sent_ <= record_.steps() + window) {
        request::Table table{setup_.run, sent_, {}};
        const Step last = std::min(sent_ + window, end);
        for (const PlannedCurve& planned : plan_->curves) {
            Numbers& values = table.curves.emplace_back();
            for (Step step = sent_; step < last; ++step) {
                values.push_back(planned.curve.at(step));
            }
        }
        sent_ = last;
        send_(std::move(table));
    }
}

void Run::receive(const Event& event) {
    const RunId run = runOf(event);
    if (done() || (run != setup_.run && (run != 0 || !std::holds_alternative<event::Failed>(event)))) {
        return;
    }
    std::visit(Overloaded{[&](const event::Metrics& metrics) { addMetrics(metrics); },
                          [&](const event::Validation& validation) {
                              const auto& earlier = record_.validations;
                              if (validation.step >= record_.steps() ||
                                  (!earlier.empty() && validation.step <= earlier.back().step)) {
                                  throw ProtocolError(
                                      cat("a validation of step ", validation.step, " came out of order"));
                              }
                              record_.validations.push_back(validation);
                          },
                          [&](const event::FilePiece& piece) {
                              record_.weights += piece.name == "weights" ? piece.bytes : "";
                          },
                          [&](const event::Ended& ended) { end(ended); },
                          [&](const event::Failed& failed) { failure_ = failed; }, [](const auto&) {}},
               event);
}

void Run::addMetrics(const event::Metrics& metrics) {
    if (metrics.first != record_.steps() || metrics.first + std::ssize(metrics.loss) > sent_) {
        throw ProtocolError(cat("metrics from step ", metrics.first, " came out of order, after ",
                                counted(record_.steps(), "step")));
    }
    record_.loss.insert(record_.loss.end(), metrics.loss.begin(), metrics.loss.end());
    for (const auto& [name, values] : metrics.extras) {
        Numbers& column = record_.extras[name];
        column.resize(static_cast<std::size_t>(metrics.first), std::nan(""));
        column.insert(column.end(), values.begin(), values.end());
    }
    record_.seconds = metrics.seconds;
    sendTables();
}

void Run::end(const event::Ended& ended) {
    const bool early = ended.status == RunStatus::Finished && record_.steps() < setup_.steps;
    if (early || (ended.status == RunStatus::Diverged && record_.loss.empty())) {
        throw ProtocolError(cat("a run was called ", statusName(ended.status), " after ", record_.steps(),
                                " of ", counted(setup_.steps, "step")));
    }
    record_.status = ended.status;
    record_.seconds = ended.seconds;
    record_.finalExtras = ended.extras;
}

void Run::setPaused(bool paused) {
    if (!done() && paused != paused_) {
        paused_ = paused;
        send_(request::Pause{setup_.run, paused});
    }
}

void Run::stop() {
    if (!done()) {
        send_(request::Cancel{setup_.run});
    }
}

Progress Run::progress() const {
    Progress progress{record_.steps(), setup_.steps, {}, {}};
    if (progress.done > 0) {
        progress.secondsLeft = record_.seconds * static_cast<double>(progress.total - progress.done) /
                               static_cast<double>(progress.done);
        progress.loss = record_.loss.back();
    }
    return progress;
}

} // namespace lrlab
