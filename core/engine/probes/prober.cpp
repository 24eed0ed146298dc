#include "core/engine/probes/prober.h"

#include "core/base/input_error.h"
#include "core/base/random.h"
#include "core/engine/host/threads.h"

#include <ATen/ops/cartesian_prod.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>

namespace lrlab {
namespace {

constexpr std::int64_t examplesShown = 600;

Numbers numbersOf(const at::Tensor& values) {
    const at::Tensor flat = values.to(at::kCPU, at::kDouble).contiguous();
    return {flat.const_data_ptr<double>(), flat.const_data_ptr<double>() + flat.numel()};
}

at::Tensor randomDirection(const at::Tensor& like, Step step) {
    Random random(0, "sharpness", static_cast<std::uint64_t>(step));
    Numbers values(like.numel());
    std::ranges::generate(values, [&] { return random.uniform() - 0.5; });
    const at::Tensor direction = at::tensor(values, at::kDouble);
    return direction.div_(direction.norm()).to(like.options());
}

} // namespace

Prober::Prober(const RunState& run) : run_(run), model_(run) {
    const std::int64_t side = run.setup.probes.boundarySide;
    if (side > 0 && run.info.data.input != Shape{2}) {
        throw InputError("probes.boundary", "only data with two inputs has a boundary to draw");
    }
    if (side > 0 && run.info.data.targets != Targets::Classes) {
        throw InputError("probes.boundary",
                         cat("a boundary lies between classes, and this data's targets are ",
                             run.info.data.targets == Targets::Numbers ? "numbers" : "bytes"));
    }
    if (side * side * run.info.data.classes > std::int64_t{limits::messageBytes / 2}) {
        throw InputError("probes.boundary",
                         cat("a side of ", side, " is too long for ", run.info.data.classes, " classes"));
    }
    measureHere();
}

void Prober::measureHere() {
    due_.push_back(Chore::CatchUp);
    if (run_.setup.probes.boundarySide > 0) {
        due_.push_back(Chore::Boundary);
    }
    if (run_.setup.probes.sharpness) {
        due_.push_back(Chore::Sharpness);
    }
}

void Prober::follow(bool diverged) {
    const bool over = diverged || run_.step == run_.setup.steps;
    if (!diverged && (over || run_.step % run_.setup.probes.every == 0)) {
        measureHere();
    }
    if (over && !path_.empty()) {
        due_.push_back(Chore::Slice);
    }
}

std::optional<Event> Prober::work() {
    const FlushingDenormals flushing;
    std::optional<Event> result;
    switch (due_.front()) {
    case Chore::CatchUp:
        model_.catchUp();
        if (run_.setup.probes.sliceSide > 0 && model_.state.weights().abs().max().item<double>() < 1e15) {
            pathSteps_.push_back(static_cast<double>(run_.step));
            path_.push_back(model_.state.weights().clone());
        }
        break;
    case Chore::Boundary: result = boundary(); break;
    case Chore::Sharpness: result = workOnSharpness(); break;
    case Chore::Slice: result = workOnSlice(); break;
    }
    if (result || due_.front() == Chore::CatchUp) {
        due_.pop_front();
    }
    return result;
}

event::Boundary Prober::boundary() {
    const c10::NoGradGuard noGradients;
    const Examples& training = run_.data->training;
    const std::int64_t side = run_.setup.probes.boundarySide;
    Numbers examples;
    if (!grid_.defined()) {
        const at::Tensor rows = sampleRows(run_, examplesShown);
        const at::Tensor points = training.raw(training.inputs(rows));
        examples = numbersOf(at::cat({points, training.targets(rows).unsqueeze(1)}, 1));
        const Numbers low = numbersOf(points.amin(0));
        const Numbers high = numbersOf(points.amax(0));
        const Vector2 margin{0.06 * std::max(high[0] - low[0], 1e-3),
                             0.06 * std::max(high[1] - low[1], 1e-3)};
        region_ = {Vector2{low[0], low[1]}.sub(margin), Vector2{high[0], high[1]}.add(margin)};
        const auto along = [&](std::size_t axis) {
            return at::linspace(region_.low[axis], region_.high[axis], side, points.options());
        };
        grid_ = training.standardised(at::cartesian_prod({along(1), along(0)}).flip(1));
    }
    // A softmax down the columns vectorises, which one along such short rows does not.
    const at::Tensor shares = model_.objective->predict(grid_)
                                  .t()
                                  .contiguous()
                                  .softmax(0)
                                  .nan_to_num_()
                                  .mul_(255)
                                  .round_()
                                  .to(at::kCPU, at::kByte)
                                  .t()
                                  .contiguous();
    return {run_.setup.run,
            run_.step,
            region_,
            side,
            run_.info.data.classes,
            std::string(static_cast<const char*>(shares.const_data_ptr()), shares.numel()),
            std::move(examples)};
}

std::optional<Event> Prober::workOnSharpness() {
    if (!lanczos_) {
        trained_ = model_.trainedParameters();
        if (trained_.empty()) {
            return event::Sharpness{run_.setup.run, run_.step, std::nan("")};
        }
        batch_.emplace(*model_.objective, model_.state, trained_, 1, 0);
        const at::Tensor start = randomDirection(batch_->position(), run_.step);
        // The random part lets another direction overtake the last.
        const bool warm = sharpest_.defined() && sharpest_.numel() == start.numel();
        lanczos_.emplace(batch_->hessian(), warm ? sharpest_.add(start, 0.5) : start);
    }
    if (lanczos_->improve()) {
        return std::nullopt;
    }
    sharpest_ = lanczos_->vector();
    return event::Sharpness{run_.setup.run, run_.step, std::exchange(lanczos_, {})->value()};
}

std::optional<Event> Prober::workOnSlice() {
    if (!slicer_) {
        slicer_.emplace(model_, std::move(pathSteps_), std::exchange(path_, {}));
    }
    return slicer_->evaluateNext() ? std::nullopt : std::optional<Event>(slicer_->slice());
}

} // namespace lrlab
