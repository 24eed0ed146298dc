#include "core/engine/networks/dropout.h"

#include <ATen/ops/arange.h>

namespace lrlab {

at::Tensor Dropout::operator()(const at::Tensor& values) {
    if (next_.rate == 0) {
        return values;
    }
    // The key is added on the device.
    const DropoutMask mask = next_.maskOf({}, part_);
    ++next_.number;
    at::Tensor hash = at::arange(values.numel() / keys_.size(1), keys_.options());
    for (std::int64_t round = 0; round < std::ssize(mask.offsets); ++round) {
        hash = hash.add(keys_.select(0, round).unsqueeze(1).add(mask.offsets[round]));
        hash.mul_(static_cast<std::int32_t>(maskFactors[round]));
        hash.bitwise_xor_(hash.bitwise_right_shift(16));
    }
    hash.mul_(static_cast<std::int32_t>(maskFactors.back()));
    return values.mul(hash.ge_(mask.lowestKept).to(values.scalar_type()).mul_(mask.scale).view_as(values));
}

} // namespace lrlab
