#pragma once

#include "core/base/limits.h"

#include <ATen/core/Tensor.h>

namespace lrlab {

/// Dropout whose masks are a hash of the seed, the step, the batch within it, the layer and the place. So a
/// pass that is repeated or resumed meets the same masks, on any device.
class Dropout {
public:
    /// The masks of one forward pass. Each call is the next layer's; the default one drops nothing.
    class Masks {
    public:
        Masks() = default;
        Masks(const Dropout& dropout, std::int64_t part) : dropout_(&dropout), part_(part) {}

        at::Tensor operator()(const at::Tensor& values);

    private:
        const Dropout* dropout_ = nullptr;
        std::int64_t part_ = 0;
        std::uint64_t layer_ = 0;
    };

    Dropout(double rate, std::int64_t seed, c10::Device device);

    /// Writes the step's key to the device, where a recorded step finds it.
    void beginStep(Step step);
    /// For one of the step's `accumulate` batches.
    Masks masksOf(std::int64_t part) const { return rate_ > 0 ? Masks(*this, part) : Masks(); }

private:
    double rate_;
    std::uint64_t seed_;
    std::array<at::Tensor, 2> key_;
};

} // namespace lrlab
