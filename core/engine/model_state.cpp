#include "core/engine/model_state.h"

#include "core/base/input_error.h"
#include "core/base/random.h"
#include "core/engine/host/layers/matrix.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <span>

namespace lrlab {
namespace {

/// Each parameter starts on a cache line, so that regrouping cannot change how its sums are vectorised.
std::int64_t paddedSize(const TensorInfo& info) { return wholePacks(static_cast<std::int64_t>(info.size())); }

at::Tensor initialValues(const TensorInfo& info, std::int64_t seed) {
    at::Tensor values = at::empty(info.shape, at::kDouble);
    Random random(static_cast<std::uint64_t>(seed), info.name);
    for (double& value : std::span(values.data_ptr<double>(), static_cast<std::size_t>(values.numel()))) {
        value = info.centre + info.spread * (info.normal ? random.normal() : 2 * random.uniform() - 1);
    }
    return values;
}

} // namespace

at::Tensor Slice::Member::in(const at::Tensor& flat) const {
    return flat.narrow(0, offset, size()).view(shape);
}

Slice Slice::part(std::size_t first, std::size_t end) const {
    const auto offsetOf = [&](std::size_t i) {
        return i < members.size() ? members[i].offset : weights.numel();
    };
    const std::int64_t start = offsetOf(first);
    const std::int64_t length = offsetOf(end) - start;
    Slice part{weights.narrow(0, start, length), gradient.narrow(0, start, length), {}};
    for (std::size_t i = first; i < end; ++i) {
        part.members.push_back({members[i].name, members[i].shape, members[i].offset - start});
    }
    return part;
}

ModelState::ModelState(const ModelLayout& layout, const std::vector<GroupSetup>& groups, std::int64_t seed,
                       c10::Device device) {
    std::map<std::string, const TensorInfo*> unplaced;
    std::int64_t total = 0;
    for (const TensorInfo& info : layout.parameters) {
        unplaced[info.name] = &info;
        total += paddedSize(info);
    }
    const auto options = at::TensorOptions(device).dtype(layout.doublePrecision ? at::kDouble : at::kFloat);
    weights_ = at::zeros({total + widestPack}, options).narrow(0, 0, total).detach();
    gradient_ = at::zeros({total + widestPack}, options).narrow(0, 0, total).detach();
    Slice whole{weights_, gradient_, {}};
    std::int64_t offset = 0;
    for (const GroupSetup& group : groups) {
        for (const std::string& name : group.parameters) {
            const auto entry = unplaced.extract(name);
            if (!entry) {
                throw InputError("groups", cat("group ", quote(group.name), " names ", quote(name),
                                               ", which the model lacks or another group has"));
            }
            const TensorInfo& info = *entry.mapped();
            const Slice::Member& member = whole.members.emplace_back(Slice::Member{name, info.shape, offset});
            const at::Tensor& parameter = tensors_[name] =
                member.in(weights_).detach().copy_(initialValues(info, seed));
            parameter.mutable_grad() = member.in(gradient_).detach();
            offset += paddedSize(info);
        }
    }
    std::size_t first = 0;
    for (const GroupSetup& group : groups) {
        slices_.push_back(whole.part(first, first + group.parameters.size()));
        first += group.parameters.size();
    }
    if (!unplaced.empty()) {
        throw InputError("groups", unplaced.begin()->first + " is in no group");
    }
    for (const TensorInfo& info : layout.buffers) {
        const bool isCounter = info.shape.empty();
        tensors_[info.name] = initialValues(info, seed).to(isCounter ? options.dtype(at::kLong) : options);
    }
}

std::vector<DenseTensors> denseLayersOf(const ModelState& state) {
    std::vector<DenseTensors> layers;
    for (int i = 1; state.tensors().contains(cat("fc", i, ".weight")); ++i) {
        layers.push_back({state[cat("fc", i, ".weight")], state[cat("fc", i, ".bias")]});
    }
    return layers;
}

} // namespace lrlab
