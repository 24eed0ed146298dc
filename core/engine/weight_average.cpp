#include "core/engine/weight_average.h"

#include "core/engine/host/sums.h"
#include "core/engine/tensor_files.h"
#include "core/store/checkpoint.h"

namespace lrlab {

WeightAverage::WeightAverage(const ModelState& state, double decay)
    : state_(state), decay_(decay), values_(state.weights().clone()) {}

void WeightAverage::updateOnHost() { moveOnHost(values_, state_.weights(), nextShare()); }

NamedTensors WeightAverage::byKey() const {
    NamedTensors tensors;
    for (std::size_t group = 0; group < state_.groupCount(); ++group) {
        const Slice& slice = state_.slice(group);
        const at::Tensor own = values_.narrow(0, slice.weights.storage_offset(), slice.weights.numel());
        for (const Slice::Member& member : slice.members) {
            tensors[averagePrefix + member.name] = member.in(own);
        }
    }
    return tensors;
}

void WeightAverage::save(NamedTensors& checkpoint) const {
    if (hasBegun_) {
        checkpoint.merge(byKey());
    }
}

void WeightAverage::restore(const StoredTensors& checkpoint) {
    for (const auto& [key, values] : byKey()) {
        if (const auto found = checkpoint.find(key); found != checkpoint.end()) {
            copyStored(key, found->second, values);
            hasBegun_ = true;
        }
    }
}

} // namespace lrlab
