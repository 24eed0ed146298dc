#include "core/experiments/loss_map.h"

#include "core/analysis/seed_results.h"
#include "core/analysis/smoothing.h"
#include "core/base/input_error.h"
#include "core/project/resizing.h"
#include "core/project/same_design.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace lrlab {
namespace {

/// In which pass each of `count` places is visited: the ends and the middle first, then the middle of each
/// gap.
std::vector<int> passesOf(std::size_t count) {
    std::vector<int> passes(count, 1);
    const std::function<void(std::size_t, std::size_t, int)> halve = [&](std::size_t low, std::size_t high,
                                                                         int pass) {
        if (const std::size_t middle = (low + high) / 2; middle > low) {
            passes[middle] = pass;
            halve(low, middle, pass + 1);
            halve(middle, high, pass + 1);
        }
    };
    halve(0, count - 1, 1);
    return passes;
}

/// Momentum and β₂ become constants, which have no fields. Rates and decay are scaled, which sets their peak.
bool overrides(const Variable& whole, const Variable& field) {
    return whole.channel && field.isField() &&
           (whole.byRatio ? field.name == whole.name + ".peak" : field.name.starts_with(whole.name + "."));
}

Polyline briefCurve(const RunRecord& record, Step steps) {
    const std::span<const double> losses = finiteStart(record.loss());
    const Step width = stairCount(steps, 60);
    Polyline curve;
    for (Step first = 0; first < std::ssize(losses); first += width) {
        curve.steps.push_back(static_cast<double>(first));
        curve.values.push_back(mean(losses.subspan(first, std::min(width, std::ssize(losses) - first))));
    }
    return curve;
}

} // namespace

void MapAxis::tidy() {
    for (double& value : values) {
        value = variable.isWhole() ? std::round(value) : value;
    }
    std::set<double> seen;
    std::erase_if(values, [&](double value) { return !seen.insert(value).second; });
}

double MapAxis::placeOf(double value) const {
    const auto place = [this](double of) { return lrlab::placeOf(spacing, of); };
    const auto after = std::clamp<std::ptrdiff_t>(std::ranges::lower_bound(values, value) - values.begin(), 1,
                                                  std::ssize(values) - 1);
    const double before = place(values[after - 1]);
    return static_cast<double>(after - 1) + (place(value) - before) / (place(values[after]) - before);
}

double MapCell::score() const {
    const bool validated = !std::isnan(validationLoss) || !std::isnan(accuracy);
    const bool ended = state == CellState::Finished || state == CellState::Collapsed;
    return (ended ? scoreOf(validated ? std::optional(std::fmin(validationLoss, averagedLoss)) : std::nullopt,
                            loss)
                  : std::nullopt)
        .value_or(std::nan(""));
}

LossMap::LossMap(PlanPtr design, std::vector<MapAxis> axes, SendRequest send,
                 std::optional<std::string> startEdition)
    : design_(std::move(design)), axes_(std::move(axes)), send_(std::move(send)),
      startEdition_(startEdition ? std::move(*startEdition) : startEditionOf(*design_)) {
    trainableTask(*design_);
    double count = 1;
    for (const MapAxis& axis : axes_) {
        count *= static_cast<double>(axis.values.size());
        if (std::ranges::count(axes_, axis.variable.name,
                               [](const MapAxis& other) { return other.variable.name; }) > 1) {
            throw InputError("", cat(axis.variable.name, " is on two axes"));
        }
        for (const MapAxis& other : axes_) {
            if (overrides(axis.variable, other.variable)) {
                throw InputError("", cat(axis.variable.name, " already sets ", other.variable.name,
                                         ", so the two cannot vary apart"));
            }
        }
    }
    if (count < 1 || count > mostCells) {
        throw InputError("", cat("expected from 1 to ", grouped(mostCells), " runs, got ", brief(count, 12)));
    }
    cells_.resize(static_cast<std::size_t>(count));
}

std::vector<std::size_t> LossMap::placesOf(std::size_t cell) const {
    std::vector<std::size_t> places(axes_.size());
    for (std::size_t axis = axes_.size(); axis-- > 0; cell /= axes_[axis].values.size()) {
        places[axis] = cell % axes_[axis].values.size();
    }
    return places;
}

Numbers LossMap::valuesOf(std::size_t cell) const {
    Numbers values;
    for (const std::size_t place : placesOf(cell)) {
        values.push_back(axes_[values.size()].values[place]);
    }
    return values;
}

std::optional<std::size_t> LossMap::rateAgainstMomentum() const {
    const auto addsUp = [](const GroupPlan& group) {
        return group.thawsAt == never || std::ranges::all_of(group.stages, [](const Stage& stage) {
                   return stage.kind().traits.momentumAddsUp;
               });
    };
    for (std::size_t axis = 0; axis < 2 && axes_.size() == 2; ++axis) {
        const Variable& rate = axes_[axis].variable;
        if ((rate.channel == Channel::Lr || rate.name == "lr.peak") &&
            axes_[1 - axis].variable.name == "momentum" && std::ranges::all_of(design_->groups, addsUp)) {
            return axis;
        }
    }
    return std::nullopt;
}

Project LossMap::withCell(const Plan& design, std::size_t cell) const {
    const Numbers values = valuesOf(cell);
    // Those that scale or stretch others go first, so that each variable ends up at its value.
    std::vector<std::size_t> order(axes_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t axis) {
        const std::string& name = axes_[axis].variable.name;
        return name.starts_with("lr/") ? 2 : int{axes_[axis].variable.isField()};
    });
    // Each axis is set on the plan that the last one left.
    PlanPtr moved;
    for (const std::size_t axis : order) {
        const Plan& plan = moved ? *moved : design;
        const Variable variable = findVariable(plan, axes_[axis].variable.name);
        Project project = variable.set(plan, values[axis]);
        // Fields of a curve may be valid only together, as a mirror's low and high are.
        for (const std::size_t other : order) {
            if (variable.isField() && axes_[other].variable.isField()) {
                project =
                    findVariable(plan, axes_[other].variable.name).set({.project = project}, values[other]);
            }
        }
        moved = makePlan(std::move(project));
    }
    return moved ? moved->project : design.project;
}

void LossMap::start() {
    std::vector<std::vector<int>> passes;
    passes.reserve(axes_.size());
    for (const MapAxis& axis : axes_) {
        passes.push_back(passesOf(axis.values.size()));
    }
    std::vector<std::pair<int, std::size_t>> order;
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
        int pass = 0;
        const std::vector<std::size_t> places = placesOf(cell);
        for (std::size_t axis = 0; axis < places.size(); ++axis) {
            pass = std::max(pass, passes[axis][places[axis]]);
        }
        if (!cells_[cell].settled()) {
            order.emplace_back(pass, cell);
        }
    }
    std::ranges::sort(order);
    for (const auto& entry : order) {
        const std::size_t cell = entry.second;
        queue().add({.make = [this, cell] { return makeRun(cell); },
                     .steps = design_->timeline.steps,
                     .onNews = [this, cell](const Run& run) { follow(cell, run); }});
    }
    QueuedExperiment::start();
}

RunPtr LossMap::makeRun(std::size_t cell) {
    try {
        auto run = std::make_shared<Run>(makePlan(validatingOnce(withCell(*design_, cell))), send_,
                                         RunOptions{.shareCores = true});
        // The engine's refusal would end the whole map.
        run->memory(queue().memory());
        return run;
    } catch (const InputError& error) {
        settle(cell, {.state = CellState::Invalid, .problem = error.what()});
        return nullptr;
    }
}

void LossMap::follow(std::size_t cell, const Run& run) {
    const RunRecord& record = run.record();
    if (!record.isComplete()) {
        cells_[cell] = {.state = run.done() ? CellState::Waiting : CellState::Running};
        return;
    }
    MapCell result{.state = collapsed(record) ? CellState::Collapsed : CellState::Finished,
                   .steps = record.steps(),
                   .seconds = record.seconds,
                   .curve = briefCurve(record, run.plan()->timeline.steps)};
    result.loss = record.loss().back();
    result.validationLoss = record.finalValue(metric::validationLoss).value_or(result.validationLoss);
    result.averagedLoss =
        record.finalValue(metric::averaged(metric::validationLoss)).value_or(result.averagedLoss);
    result.accuracy = record.finalValue(metric::accuracy).value_or(result.accuracy);
    // The last update can be the one that breaks the model.
    result.state = record.score() ? result.state : CellState::Diverged;
    settle(cell, std::move(result));
}

void LossMap::settle(std::size_t cell, MapCell result) {
    settled_ += cells_[cell].settled() ? 0 : 1;
    cells_[cell] = std::move(result);
}

std::optional<std::size_t> LossMap::best(bool byAccuracy) const {
    std::optional<std::size_t> found;
    const auto cost = [&](std::size_t cell) {
        return byAccuracy ? -cells_[cell].accuracy : cells_[cell].score();
    };
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
        if (!std::isnan(cells_[cell].score()) && !std::isnan(cost(cell)) &&
            (!found || cost(cell) < cost(*found))) {
            found = cell;
        }
    }
    return found;
}

} // namespace lrlab
