#include "core/engine/swapped_weights.h"

namespace lrlab {

SwappedWeights::SwappedWeights(const RunState& run, For which) {
    if (which == For::Ema) {
        swap(run.state.weights(), run.average.value().values());
        return;
    }
    for (const Updater::Separate& one : run.updater.separate()) {
        if (one.optimizer->result().defined()) {
            swap(one.optimizer->slice().weights, one.optimizer->result());
        }
    }
}

void SwappedWeights::swap(const at::Tensor& place, const at::Tensor& other) {
    held_.emplace_back(place, place.clone());
    place.copy_(other);
}

SwappedWeights::~SwappedWeights() {
    try {
        for (const auto& [place, held] : held_) {
            place.copy_(held);
        }
    } catch (const std::exception&) {
        // Only a lost device fails here, and the run's next use of it reports that.
        return;
    }
}

} // namespace lrlab
