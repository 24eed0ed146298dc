#include "core/experiments/run.h"

#include "core/base/overloaded.h"
#include "core/project/first_difference.h"
#include "core/project/grouping.h"
#include "core/protocol/wire.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

namespace lrlab {
namespace {

/// Keeps a table well under the cap on a message, and quick to write.
constexpr Step valuesInTable = 16'384;

/// A sample takes a few passes over the weights, and a step one for every few rows of its batches.
Step statisticsInterval(const Plan& plan) {
    // Weights that do not fit the cache make those passes dearer.
    const Step dearness = parameterCount(plan.taskInfo.model.parameters) > 1e5 ? 65 : 40;
    const Step forCost = learnsFromData(plan.project.model)
                             ? 20 * dearness / std::max<Step>(1, std::llround(rowsPerStep(plan)))
                             : 0;
    return std::max(std::clamp<Step>(forCost, 10, dearness), plan.timeline.steps / 1000);
}

RunSetup setupOf(const Plan& plan, const RunOptions& options) {
    RunSetup setup{0,
                   trainableTask(plan),
                   {},
                   plan.timeline.steps,
                   {},
                   options.fetchWeights,
                   options.fetchCheckpoint,
                   options.sampleGroups ? statisticsInterval(plan) : 0};
    if (options.resume) {
        setup.resumesAt = std::ssize(options.resume->loss);
    }
    setup.keepsCheckpoints = options.keepCheckpoints;
    setup.sharesCores = options.shareCores;
    setup.probes = options.probes;
    if (options.validate) {
        setup.validateEvery = plan.validateEvery;
    }
    for (const GroupPlan& group : plan.groups) {
        setup.groups.push_back({group.name, namesOf(group.parameters), group.stages, group.curves,
                                group.lrScale, std::min(group.thawsAt, setup.steps)});
    }
    return setup;
}

template <class Probed> void addInOrder(std::vector<Probed>& earlier, const Probed& probed) {
    if (!earlier.empty() && probed.step <= earlier.back().step) {
        throw ProtocolError(cat("a probe of step ", probed.step, " came out of order"));
    }
    earlier.push_back(probed);
}

} // namespace

RunId newRunId() {
    static std::atomic<RunId> lastId = 0;
    return ++lastId;
}

Run::Run(PlanPtr plan, SendRequest send, RunOptions options)
    : plan_(std::move(plan)), send_(std::move(send)), setup_(setupOf(*plan_, options)),
      stopAt_(options.stopAt) {
    setup_.run = newRunId();
    record_.groupSamples.resize(options.sampleGroups ? setup_.groups.size() : 0);
    if (options.resume) {
        upload_ = std::move(options.resume->checkpoint);
        record_.loss = std::move(options.resume->loss);
    } else if (options.branch) {
        inherit(*options.branch);
    }
    sent_ = reached_ = record_.steps();
}

Run::Run(PlanPtr plan, RunRecord record) : Run(std::move(plan), SendRequest()) {
    record_ = std::move(record);
}

void Run::inherit(const Branch& branch) {
    const Step step = branch.step;
    const RunRecord& trunk = branch.trunk->record_;
    setup_.resumesAt = step;
    if (step == trunk.steps() && !trunk.checkpoint.empty()) {
        upload_ = trunk.checkpoint;
    } else {
        setup_.resumesFrom = branch.trunk->id();
    }
    record_.inexact = trunk.inexact;
    record_.clock = trunk.clock.until(step);
    record_.loss.assign(trunk.loss.begin(), trunk.loss.begin() + step);
    for (const auto& [name, values] : trunk.extras) {
        record_.extras[name].assign(values.begin(), values.begin() + std::min(step, std::ssize(values)));
    }
    const auto before = [step](const auto& list) {
        return std::vector(list.begin(), std::ranges::partition_point(
                                             list, [step](const auto& item) { return item.step < step; }));
    };
    record_.validations = before(trunk.validations);
    for (std::size_t i = 0; i < std::min(record_.groupSamples.size(), trunk.groupSamples.size()); ++i) {
        record_.groupSamples[i] = before(trunk.groupSamples[i]);
    }
    const std::vector<Step>& kept = branch.trunk->keptSteps_;
    keptSteps_.assign(kept.begin(),
                      setup_.keepsCheckpoints ? std::ranges::upper_bound(kept, step) : kept.begin());
}

void Run::start() { startTogether({this}); }

void Run::startTogether(const std::vector<Run*>& runs) {
    request::Start start;
    for (Run* run : runs) {
        run->started_ = true;
        sendInPieces(run->id(), checkpointPiece, run->upload_, run->send_);
        start.runs.push_back(run->setup_);
    }
    if (!runs.empty()) {
        runs.front()->send_(std::move(start));
    }
    for (Run* run : runs) {
        run->sendTables();
        run->stopIfDue();
    }
}

Step Run::firstDifferenceFrom(const Plan& other) const {
    if (setup_.statisticsEvery > 0 && setup_.statisticsEvery != statisticsInterval(other)) {
        return 0;
    }
    return firstDifference(*plan_, other, std::max(sent_, record_.steps()));
}

bool Run::canFollow(const Plan& other) const {
    const RunSetup wanted = setupOf(other, {.validate = setup_.validateEvery.has_value()});
    const auto shape = [](const GroupSetup& group) {
        return std::tie(group.parameters, group.stages, group.curves, group.lrScale, group.thawsAt);
    };
    return wanted.task == setup_.task && wanted.steps == setup_.steps &&
           wanted.validateEvery == setup_.validateEvery &&
           std::ranges::equal(wanted.groups, setup_.groups, {}, shape, shape);
}

void Run::steer(PlanPtr other, Step from) {
    if (from >= sent_ || done()) {
        plan_ = std::move(other);
        return;
    }
    steerTo_ = std::move(other);
    steerFrom_ = from;
    send_(request::Hold{setup_.run, from});
}

void Run::settleSteering() {
    if (const PlanPtr other = std::exchange(steerTo_, nullptr)) {
        plan_ = record_.steps() <= steerFrom_ ? other : plan_;
        sent_ = std::max(record_.steps(), steerFrom_);
        sendTables();
    }
}

std::optional<Branch> Run::branchBefore(Step step) const {
    const auto after = std::ranges::upper_bound(keptSteps_, step);
    return after == keptSteps_.begin() ? std::nullopt : std::optional(Branch{this, *(after - 1)});
}

void Run::snapshot(std::function<void(const RunRecord&)> keep) {
    if (started_ && !done() && !keepSnapshot_) {
        keepSnapshot_ = std::move(keep);
        send_(request::Snapshot{setup_.run});
    }
}

void Run::takeSnapshot(Step step) {
    if (!keepSnapshot_ || step != reached_) {
        throw ProtocolError(cat("a snapshot of step ", step, " came out of order"));
    }
    RunRecord whole = record_;
    whole.weights = std::exchange(weights_, {});
    whole.checkpoint = std::exchange(checkpoint_, {});
    // After a move, the engine may still be behind the record.
    if (const auto keep = std::exchange(keepSnapshot_, {}); step == record_.steps()) {
        keep(whole);
    }
}

void Run::stopIfDue() {
    if (reached_ >= stopAt_ && stopAt_ < setup_.steps) {
        stop();
    }
}

void Run::holdAt(Step step) {
    hold_ = step;
    if (started_) {
        sendTables();
    }
}

void Run::sendTables() {
    const Step window = std::max<Step>(1, valuesInTable / std::ssize(plan_->curves));
    const Step end = std::min({setup_.steps, hold_, stopAt_});
    // A window ahead of the one in use, so that the engine does not wait.
    while (!steering() && sent_ < end && sent_ <= reached_ + window) {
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
    if (movedAt_ == 0) {
        take(event);
    } else if (const std::optional<Event> news = unreported(event)) {
        take(*news);
    }
}

void Run::take(const Event& event) {
    std::visit(
        Overloaded{[&](const event::Metrics& metrics) { addMetrics(metrics); },
                   [&](const event::Validation& validation) {
                       const auto& earlier = record_.validations;
                       if (validation.step >= record_.steps() ||
                           (!earlier.empty() && validation.step <= earlier.back().step)) {
                           throw ProtocolError(
                               cat("a validation of step ", validation.step, " came out of order"));
                       }
                       record_.validations.push_back(validation);
                   },
                   [&](const event::Statistics& statistics) { addStatistics(statistics); },
                   [&](const event::Boundary& boundary) { addInOrder(record_.boundaries, boundary); },
                   [&](const event::Sharpness& sharpness) { addInOrder(record_.sharpness, sharpness); },
                   [&](const event::LossSlice& slice) { record_.slice = slice; },
                   [&](const FilePiece& piece) {
                       weights_ += piece.name == weightsPiece ? piece.bytes : "";
                       checkpoint_ += piece.name == checkpointPiece ? piece.bytes : "";
                   },
                   [&](const event::Kept& kept) {
                       if (kept.step != record_.steps()) {
                           throw ProtocolError(cat("a checkpoint of step ", kept.step, " came out of order"));
                       }
                       keptSteps_.push_back(kept.step);
                   },
                   [&](const event::Inexact& inexact) { record_.inexact = inexact.reason; },
                   [&](const event::Moved&) { move(); }, [&](const event::Held&) { settleSteering(); },
                   [&](const event::SnapshotSent& sent) { takeSnapshot(sent.step); },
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
    record_.clock.add(record_.steps(), metrics.seconds - record_.seconds);
    record_.seconds = metrics.seconds;
    reached_ = record_.steps();
    sendTables();
    stopIfDue();
}

void Run::addStatistics(const event::Statistics& statistics) {
    for (const GroupSample& sample : statistics.samples) {
        auto* earlier =
            sample.group < record_.groupSamples.size() ? &record_.groupSamples[sample.group] : nullptr;
        if (!earlier || sample.step >= record_.steps() ||
            (!earlier->empty() && sample.step <= earlier->back().step)) {
            throw ProtocolError(
                cat("a sample of group ", sample.group, " at step ", sample.step, " came out of order"));
        }
        earlier->push_back(sample);
    }
}

void Run::end(const event::Ended& ended) {
    const bool early = ended.status == RunStatus::Finished && record_.steps() < setup_.steps;
    if (early || (ended.status == RunStatus::Diverged && record_.loss.empty())) {
        throw ProtocolError(cat("a run was called ", statusName(ended.status), " after ", record_.steps(),
                                " of ", counted(setup_.steps, "step")));
    }
    record_.status = ended.status;
    // An engine that had not caught up after a move sent the files of an earlier step.
    if (reached_ == record_.steps()) {
        record_.weights = std::move(weights_);
        record_.checkpoint = std::move(checkpoint_);
    }
    upload_ = std::string();
    record_.seconds = ended.seconds;
    record_.finalExtras = ended.extras;
}

void Run::setPaused(bool paused) {
    if (!done() && paused != paused_) {
        paused_ = paused;
        send_(request::Pause{setup_.run, paused});
    }
}

void Run::stop() { cancel(true); }

void Run::discard() { cancel(false); }

void Run::cancel(bool sendFiles) {
    if (done()) {
        return;
    }
    cancelled_ = true;
    if (started_) {
        send_(request::Cancel{setup_.run, sendFiles});
    } else {
        record_.status = RunStatus::Stopped;
    }
}

RunMemory Run::memory(double limit) const { return requireMemory(setup_, plan_->taskInfo, limit); }

Progress Run::progress() const {
    Progress progress{record_.steps(), std::min(setup_.steps, stopAt_), {}, {}};
    if (const Step taken = progress.done - inheritedSteps(); taken > 0) {
        progress.secondsLeft = record_.seconds * static_cast<double>(progress.total - progress.done) /
                               static_cast<double>(taken);
        progress.loss = record_.loss.back();
    }
    return progress;
}

} // namespace lrlab
