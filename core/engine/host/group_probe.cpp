#include "core/engine/host/group_probe.h"

#include "core/engine/host/sums.h"

#include <ATen/ops/empty_like.h>

#include <cstring>

namespace lrlab {

GroupProbe::GroupProbe(const RunState& run)
    : run_(run), before_(run.state.groupCount()), sums_(run.state.groupCount()) {}

void GroupProbe::beforeUpdate(const GroupIndices& groups) {
    for (const std::size_t group : groups) {
        const Slice& slice = run_.state.slice(group);
        if (!before_[group].defined()) {
            before_[group] = at::empty_like(slice.weights);
        }
        std::memcpy(before_[group].data_ptr(), slice.weights.const_data_ptr(), slice.weights.nbytes());
        const at::Tensor estimates = run_.updater.estimatesOf(group);
        sums_[group] = {.gradient = sumOfSquares(slice.gradient),
                        .weights = sumOfSquares(slice.weights),
                        .estimate = estimates.defined() ? *estimates.const_data_ptr<double>() : 0};
    }
}

void GroupProbe::afterUpdate(const GroupIndices& groups, Step step, std::vector<GroupSample>& samples) {
    for (const std::size_t group : groups) {
        sums_[group].update = sumOfSquares(run_.state.slice(group).weights, &before_[group]);
        samples.push_back(run_.sampleOf(step, group, sums_[group]));
    }
}

} // namespace lrlab
