#include "core/engine/model_state.h"

#include "core/base/input_error.h"
#include "core/base/random.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <span>

namespace lrlab {
namespace {

/// Each parameter starts on a cache line, so that regrouping cannot change how its sums are vectorised.
std::int64_t paddedSize(const TensorInfo& info) {
    constexpr std::int64_t line = 16;
    return (static_cast<std::int64_t>(info.size()) + line - 1) / line * line;
}

at::Tensor initialValues(const TensorInfo& info, std::int64_t seed) {
    at::Tensor values = at::empty(info.shape, at::kDouble);
    Random random(static_cast<std::uint64_t>(seed), info.name);
    for (double& value : std::span(values.data_ptr<double>(), static_cast<std::size_t>(values.numel()))) {
        value = info.centre + info.spread * (2 * random.uniform() - 1);
    }
    return values;
}

} // namespace

ModelState::ModelState(const ModelLayout& layout, const std::vector<GroupSetup>& groups, std::int64_t seed,
                       c10::Device device) {
    std::map<std::string, const TensorInfo*> unplaced;
    std::int64_t total = 0;
    for (const TensorInfo& info : layout.parameters) {
        unplaced[info.name] = &info;
        total += paddedSize(info);
    }
    const auto options = at::TensorOptions(device).dtype(layout.doublePrecision ? at::kDouble : at::kFloat);
    weights_ = at::zeros({total}, options);
    gradient_ = at::zeros({total}, options);
    std::int64_t offset = 0;
    for (const GroupSetup& group : groups) {
        const std::int64_t start = offset;
        for (const std::string& name : group.parameters) {
            const auto entry = unplaced.extract(name);
            if (!entry) {
                throw InputError("groups", cat("group ", quote(group.name), " names ", quote(name),
                                               ", which the model lacks or another group has"));
            }
            const TensorInfo& info = *entry.mapped();
            const auto view = [&](const at::Tensor& flat) {
                return flat.narrow(0, offset, static_cast<std::int64_t>(info.size()))
                    .view(info.shape)
                    .detach();
            };
            const at::Tensor& parameter = tensors_[name] = view(weights_).copy_(initialValues(info, seed));
            parameter.mutable_grad() = view(gradient_);
            offset += paddedSize(info);
        }
        slices_.push_back(
            {weights_.narrow(0, start, offset - start), gradient_.narrow(0, start, offset - start)});
    }
    if (!unplaced.empty()) {
        throw InputError("groups", unplaced.begin()->first + " is in no group");
    }
    for (const TensorInfo& info : layout.buffers) {
        const bool isCounter = info.shape.empty();
        tensors_[info.name] = initialValues(info, seed).to(isCounter ? options.dtype(at::kLong) : options);
    }
}

} // namespace lrlab
