#include "core/client/run.h"

#include "core/base/overloaded.h"
#include "core/project/first_difference.h"
#include "core/project/grouping.h"
#include "core/project/same_design.h"
#include "core/protocol/wire.h"

#include <algorithm>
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
    // A script's row may be a whole text or picture, and its runs are short.
    const Step forCost = learnsFromData(plan.project.model) && !isScript(plan.project.model)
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
        setup.validatesFirst = options.resume->owesValidation;
    }
    setup.keepsCheckpoints = options.keepCheckpoints;
    setup.sharesCores = options.shareCores;
    setup.probes = options.probes;
    if (options.validate) {
        setup.validateEvery = plan.validateEvery;
    }
    for (const GroupPlan& group : plan.groups) {
        std::vector<TensorInfo> parameters = group.parameters;
        // Side by side, those that are spared are updated in one pass.
        std::ranges::stable_partition(
            parameters, [&](const TensorInfo& one) { return !group.sparesNorms || !one.isBiasOrNorm(); });
        setup.groups.push_back({group.name, namesOf(parameters), group.stages, group.curves, group.lrScale,
                                std::min(group.thawsAt, setup.steps), group.sparesNorms});
    }
    return setup;
}

template <class Probed> void addInOrder(std::vector<Probed>& earlier, const Probed& probed, Step movedAt) {
    if (earlier.empty() || probed.step > earlier.back().step) {
        earlier.push_back(probed);
    } else if (movedAt == 0) {
        throw ProtocolError(cat("a probe of step ", probed.step, " came out of order"));
    }
}

void dropFirst(Numbers& values, Step count) {
    values.erase(values.begin(), values.begin() + std::min(count, std::ssize(values)));
}

} // namespace

Run::Run(PlanPtr plan, SendRequest send, RunOptions options)
    : send_(std::move(send)), setup_(setupOf(*plan, options)), startEdition_(startEditionOf(*plan)),
      stopAt_(options.stopAt), stopsToResume_(options.stopsToResume) {
    setup_.run = record_.id;
    record_.plan = std::move(plan);
    record_.started = false;
    if (options.resume) {
        inherit(std::move(*options.resume));
    } else if (options.branch) {
        inherit(*options.branch);
    }
    for (const GroupPlan& group : record_.plan->groups) {
        for (const std::string_view kind : {metric::gradientNorm, metric::updateRatio}) {
            // A frozen group has no samples, but its columns are still written.
            if (const std::string name = metric::ofGroup(kind, group.name);
                options.sampleGroups && !record_.has(name)) {
                record_.set(name, {});
            }
        }
    }
    if (!options.inexact.empty()) {
        record_.inexact = std::move(options.inexact);
    }
    sent_ = reached_ = record_.inheritedSteps = record_.steps();
}

void Run::inherit(Resumption resume) {
    upload_ = std::move(resume.checkpoint);
    for (const double loss : resume.loss) {
        record_.add(metric::loss, record_.steps(), loss);
    }
    if (!resume.earlier) {
        return;
    }
    record_.inexact = resume.earlier->inexact;
    record_.clock = resume.earlier->clock.until(record_.steps());
    for (const auto& [name, series] : resume.earlier->allSeries()) {
        // A stored run has its rates as series, which from here on the plan gives.
        if (!name.starts_with("lr/") && !name.starts_with("momentum/")) {
            record_.set(name, series.before(record_.steps()));
        }
    }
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
    for (const auto& [name, series] : trunk.allSeries()) {
        if (!metric::isReserved(name) || name.find('/') == std::string::npos) {
            record_.set(name, series.before(step));
        }
    }
    const std::size_t groups = std::min(plan()->groups.size(), trunk.plan->groups.size());
    for (std::size_t i = 0; i < groups && setup_.statisticsEvery > 0; ++i) {
        for (const std::string_view kind : metric::sampled) {
            if (const std::string name = metric::ofGroup(kind, trunk.plan->groups[i].name); trunk.has(name)) {
                record_.set(metric::ofGroup(kind, plan()->groups[i].name), trunk.series(name).before(step));
            }
        }
    }
    const std::vector<Step>& kept = branch.trunk->keptSteps_;
    keptSteps_.assign(kept.begin(),
                      setup_.keepsCheckpoints ? std::ranges::upper_bound(kept, step) : kept.begin());
}

void Run::start() { startTogether({this}); }

void Run::startTogether(const std::vector<Run*>& runs) {
    request::Start start;
    for (Run* run : runs) {
        run->record_.started = true;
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
    if ((setup_.statisticsEvery > 0 && setup_.statisticsEvery != statisticsInterval(other)) ||
        startHasChanged(other, startEdition_)) {
        return 0;
    }
    return firstDifference(*plan(), other, std::max(sent_, record_.steps()));
}

bool Run::canFollow(const Plan& other) const {
    const RunSetup wanted = setupOf(other, {.validate = setup_.validateEvery.has_value()});
    const auto shape = [](const GroupSetup& group) {
        return std::tie(group.parameters, group.stages, group.curves, group.lrScale, group.thawsAt,
                        group.sparesNorms);
    };
    return wanted.task == setup_.task && wanted.steps == setup_.steps &&
           wanted.validateEvery == setup_.validateEvery &&
           std::ranges::equal(wanted.groups, setup_.groups, {}, shape, shape);
}

void Run::steer(PlanPtr other, Step from) {
    if (from >= sent_ || done()) {
        record_.replan(std::move(other));
        return;
    }
    steerTo_ = std::move(other);
    steerFrom_ = from;
    send_(request::Hold{setup_.run, from});
}

void Run::settleSteering() {
    if (const PlanPtr other = std::exchange(steerTo_, nullptr)) {
        if (record_.steps() <= steerFrom_) {
            record_.replan(other);
        }
        sent_ = std::max(record_.steps(), steerFrom_);
        sendTables();
    }
}

std::optional<Branch> Run::branchBefore(Step step) const {
    const auto after = std::ranges::upper_bound(keptSteps_, step);
    return after == keptSteps_.begin() ? std::nullopt : std::optional(Branch{this, *(after - 1)});
}

void Run::snapshot(std::function<void(const RunRecord&)> keep) {
    if (started() && !done() && !keepSnapshot_) {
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
    whole.average = std::exchange(average_, {});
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
    if (started()) {
        sendTables();
    }
}

void Run::sendTables() {
    const Step window = std::max<Step>(1, valuesInTable / std::ssize(plan()->curves));
    const Step end = std::min({setup_.steps, hold_, stopAt_});
    // A window ahead of the one in use, so that the engine does not wait.
    while (!steering() && sent_ < end && sent_ <= reached_ + window) {
        request::Table table{setup_.run, sent_, {}};
        const Step last = std::min(sent_ + window, end);
        for (const PlannedCurve& planned : plan()->curves) {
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
    std::visit(
        Overloaded{
            [&](const event::Metrics& metrics) { addMetrics(metrics); },
            [&](const event::Validation& validation) { addValidation(validation); },
            [&](const event::Validating& validating) {
                record_.validating = validating.share;
                record_.secondsWhileValidating = validating.seconds;
            },
            [&](const event::Statistics& statistics) { addStatistics(statistics); },
            [&](const event::Boundary& boundary) { addInOrder(record_.boundaries, boundary, movedAt_); },
            [&](const event::Sharpness& sharpness) { addInOrder(record_.sharpness, sharpness, movedAt_); },
            [&](const event::LossSlice& slice) { record_.slice = slice; },
            [&](const FilePiece& piece) {
                weights_ += piece.name == weightsPiece ? piece.bytes : "";
                average_ += piece.name == averagePiece ? piece.bytes : "";
                checkpoint_ += piece.name == checkpointPiece ? piece.bytes : "";
            },
            [&](const event::Kept& kept) {
                if (kept.step < movedAt_) {
                    return;
                }
                if (kept.step != record_.steps()) {
                    throw ProtocolError(cat("a checkpoint of step ", kept.step, " came out of order"));
                }
                keptSteps_.push_back(kept.step);
            },
            [&](const event::Inexact& inexact) { record_.inexact = inexact.reason; },
            [&](const event::Moved&) { move(); }, [&](const event::Held&) { settleSteering(); },
            [&](const event::SnapshotSent& sent) { takeSnapshot(sent.step); },
            [&](const event::Ended& ended) { end(ended); }, [&](const event::Failed& failed) { end(failed); },
            [](const auto&) {}},
        event);
}

void Run::move() {
    if (cancelled_) {
        record_.status = RunStatus::Stopped;
        return;
    }
    // The checkpoint went with the engine, but the plan holds the way to it.
    if (std::exchange(setup_.resumesFrom, 0) != 0) {
        setup_.resumesAt.reset();
        record_.inheritedSteps = 0;
    }
    if (const PlanPtr other = std::exchange(steerTo_, nullptr); other && record_.steps() <= steerFrom_) {
        record_.replan(other);
    }
    movedAt_ = record_.steps();
    sent_ = reached_ = inheritedSteps();
    weights_.clear();
    average_.clear();
    checkpoint_.clear();
    keepSnapshot_ = {};
    keptSteps_.clear();
    start();
    if (paused_) {
        send_(request::Pause{setup_.run, true});
    }
}

void Run::catchUp(event::Metrics& metrics) {
    const Step known =
        metrics.first == reached_ ? std::min(std::ssize(metrics.loss), record_.steps() - reached_) : 0;
    for (Step i = 0; i < known; ++i) {
        if (const double had = record_.loss()[reached_ + i]; metrics.loss[i] != had && std::isfinite(had)) {
            record_.inexact = cat("its first ", grouped(movedAt_),
                                  " losses are those of a lost engine, "
                                  "which rounded differently from the one that took over");
        }
        if (!std::isfinite(metrics.loss[i])) {
            record_.set(metric::loss, record_.series(metric::loss).before(record_.steps() - 1));
            record_.add(metric::loss, record_.steps() - 1, metrics.loss[i]);
        }
    }
    reached_ += known;
    metrics.first += known;
    metrics.seconds = std::max(metrics.seconds, record_.seconds);
    dropFirst(metrics.loss, known);
    for (auto& [name, values] : metrics.extras) {
        dropFirst(values, known);
    }
}

void Run::addMetrics(event::Metrics metrics) {
    if (movedAt_ > 0) {
        catchUp(metrics);
    }
    if (movedAt_ == 0 || !metrics.loss.empty()) {
        const Step count = std::ssize(metrics.loss);
        if (metrics.first != record_.steps() || metrics.first + count > sent_) {
            throw ProtocolError(cat("metrics from step ", metrics.first, " came out of order, after ",
                                    counted(record_.steps(), "step")));
        }
        std::erase_if(metrics.extras, [](const auto& extra) { return metric::isReserved(extra.first); });
        metrics.extras[std::string(metric::loss)] = std::move(metrics.loss);
        for (const auto& [name, values] : metrics.extras) {
            for (Step i = 0; i < std::min(count, std::ssize(values)); ++i) {
                record_.add(name, metrics.first + i, values[i]);
            }
        }
        record_.clock.add(record_.steps(), metrics.seconds - record_.seconds);
        record_.seconds = metrics.seconds;
        reached_ = record_.steps();
    }
    sendTables();
    stopIfDue();
}

void Run::addValidation(const event::Validation& validation) {
    const bool isNew = validation.step >= record_.series(metric::validationLoss).end();
    if (validation.step >= record_.steps() || (!isNew && movedAt_ == 0)) {
        throw ProtocolError(cat("a validation of step ", validation.step, " came out of order"));
    }
    if (isNew) {
        record_.add(metric::validationLoss, validation.step, validation.loss);
        record_.add(metric::accuracy, validation.step, validation.accuracy);
    }
    for (const auto& [name, value] : validation.extras) {
        if (!metric::isReserved(name) && validation.step >= record_.series(name).end()) {
            record_.add(name, validation.step, value);
        }
    }
    record_.validating = 0;
}

void Run::addStatistics(const event::Statistics& statistics) {
    for (const GroupSample& sample : statistics.samples) {
        if (sample.step < movedAt_) {
            continue;
        }
        const bool wasAsked = setup_.statisticsEvery > 0 && sample.group < plan()->groups.size();
        const std::string group = wasAsked ? plan()->groups[sample.group].name : "";
        const std::string norms = metric::ofGroup(metric::gradientNorm, group);
        if (!wasAsked || sample.step >= record_.steps() || sample.step < record_.series(norms).end()) {
            throw ProtocolError(
                cat("a sample of group ", sample.group, " at step ", sample.step, " came out of order"));
        }
        record_.add(norms, sample.step, sample.gradientNorm);
        for (const auto& [kind, value] : {std::pair(metric::updateRatio, sample.updateRatio),
                                          {metric::stepSize, sample.stepSize},
                                          {metric::chosenRate, sample.chosenRate}}) {
            if (!std::isnan(value)) {
                record_.add(metric::ofGroup(kind, group), sample.step, value);
            }
        }
    }
}

void Run::end(const event::Failed& failed) {
    failure_ = failed;
    record_.failure = failed.text();
}

void Run::end(const event::Ended& ended) {
    const bool early = ended.status == RunStatus::Finished && record_.steps() < setup_.steps;
    if (early || (ended.status == RunStatus::Diverged && record_.steps() == 0)) {
        throw ProtocolError(cat("a run was called ", statusName(ended.status), " after ", record_.steps(),
                                " of ", counted(setup_.steps, "step")));
    }
    record_.status = ended.status;
    // An engine that had not caught up after a move sent the files of an earlier step.
    if (reached_ == record_.steps()) {
        record_.weights = std::move(weights_);
        record_.average = std::move(average_);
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

void Run::abandon() {
    discard();
    if (!done()) {
        record_.status = RunStatus::Stopped;
    }
}

void Run::fail(const std::string& reason) {
    if (!done()) {
        end(event::Failed{.message = reason});
    }
}

void Run::cancel(bool sendFiles) {
    if (done()) {
        return;
    }
    cancelled_ = true;
    if (started()) {
        send_(request::Cancel{setup_.run, sendFiles, sendFiles && stopsToResume_});
    } else {
        record_.status = RunStatus::Stopped;
    }
}

RunMemory Run::memory(double limit) const { return requireMemory(setup_, plan()->taskInfo, limit); }

Progress Run::progress() const {
    const Step total = std::min(setup_.steps, stopAt_);
    const std::optional<double> left = record_.secondsLeft(total, setup_.validateEvery.has_value());
    return {record_.steps(), total, left, left ? record_.series(metric::loss).last() : std::nullopt,
            record_.validating};
}

} // namespace lrlab
