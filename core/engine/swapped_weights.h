#pragma once

#include "core/engine/run_state.h"

namespace lrlab {

/// While it lives, a run's model holds other weights than those that it trains.
class SwappedWeights {
public:
    /// The result is the trained weights, but where an optimizer keeps an average of its own.
    enum class For : std::uint8_t { Result, Ema };

    SwappedWeights(const RunState& run, For which);
    ~SwappedWeights();
    SwappedWeights(const SwappedWeights&) = delete;
    SwappedWeights& operator=(const SwappedWeights&) = delete;

private:
    void swap(const at::Tensor& place, const at::Tensor& other);

    /// Each place, and what it held.
    std::vector<std::pair<at::Tensor, at::Tensor>> held_;
};

} // namespace lrlab
