#include "core/engine/probes/slicer.h"

#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/stack.h>

namespace lrlab {

Slicer::Slicer(ProbeModel& model, Numbers steps, const std::vector<at::Tensor>& path)
    : model_(model), origin_(path.back()),
      slice_{
          .run = model.run.setup.run, .steps = std::move(steps), .side = model.run.setup.probes.sliceSide} {
    const at::Tensor centred = at::stack(path);
    centred.sub_(centred.mean(0));
    // A path on its way to infinity would overflow its own squares.
    const double scale = std::max(centred.abs().max().item<double>(), 1e-30);
    centred.div_(scale);
    // There are far fewer points than weights, so the directions come from the points' products.
    const auto [variances, mixes] = at::linalg_eigh(centred.mm(centred.t()).to(at::kCPU, at::kDouble));
    const auto total = variances.sum().item<double>();
    for (const std::size_t axis : {0, 1}) {
        const std::int64_t rank = std::ssize(path) - 1 - static_cast<std::int64_t>(axis);
        const double variance = rank < 0 ? 0 : variances[rank].item<double>();
        at::Tensor& direction = directions_.at(axis) = origin_.new_zeros(origin_.sizes());
        if (variance > 1e-7 * total) {
            direction = centred.t().mv(mixes.select(1, rank).to(centred.options())).div_(std::sqrt(variance));
            slice_.explained[axis] = variance / total;
        }
        // The run goes from the upper left, whichever signs the directions came with.
        if (path.front().sub(origin_).dot(direction).item<double>() * (axis == 0 ? 1 : -1) > 0) {
            direction.neg_();
        }
        Numbers& places = axis == 0 ? slice_.across : slice_.up;
        for (const at::Tensor& weights : path) {
            places.push_back(weights.sub(origin_).dot(direction).item<double>());
        }
        slice_.region.low[axis] = std::ranges::min(places);
        slice_.region.high[axis] = std::ranges::max(places);
    }
    // Square, so that a length is the same both ways.
    const double half = 0.7 * std::max({slice_.region.size().x, slice_.region.size().y, 1e-6});
    const Vector2 middle = slice_.region.middle();
    slice_.region = {middle.sub({half, half}), middle.add({half, half})};
}

bool Slicer::evaluateNext() {
    const std::int64_t row = std::ssize(slice_.loss) / slice_.side;
    const std::int64_t column = std::ssize(slice_.loss) % slice_.side;
    const Vector2 at = slice_.region.low.add({static_cast<double>(column), static_cast<double>(row)},
                                             slice_.region.size().x / static_cast<double>(slice_.side - 1));
    model_.state.weights().copy_(origin_).add_(directions_[0], at.x).add_(directions_[1], at.y);
    slice_.loss.push_back(model_.loss());
    return std::ssize(slice_.loss) < slice_.side * slice_.side;
}

} // namespace lrlab
