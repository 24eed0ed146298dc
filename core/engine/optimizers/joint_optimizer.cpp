#include "core/engine/optimizers/joint_optimizer.h"

#include "core/base/input_error.h"
#include "core/engine/tensor_files.h"
#include "core/optimizers/methods/methods.h"
#include "core/store/checkpoint.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>

namespace lrlab {

JointOptimizer::JointOptimizer(Spec options, Strings names, Objective& objective, const ModelState& state,
                               std::int64_t parts)
    : options_(std::move(options)), names_(std::move(names)), objective_(objective), state_(state),
      parts_(parts), method_(makeSecondOrderMethod<FixedBatch>(options_)) {
    std::ranges::sort(names_);
    for (const std::string& name : names_) {
        parameters_.push_back(state[name]);
    }
}

void JointOptimizer::update(Step step, const ChannelValues& values, const at::Tensor& loss) {
    if ((step + 1) % options_.whole("interval") != 0 || !std::isfinite(loss.item<double>())) {
        return;
    }
    const double decay = values[Channel::WeightDecay];
    const bool shrinks = options_.flag("decoupled") && decay != 0;
    FixedBatch batch(objective_, state_, parameters_, parts_, shrinks ? 0 : decay);
    if (shrinks) {
        batch.moveTo(batch.position().mul_(1 - values[Channel::Lr] * decay));
    }
    method_->step(batch, shrinks ? batch.evaluate() : batch.current(loss), values[Channel::Lr], nullptr);
}

std::string JointOptimizer::key(std::size_t parameter, std::string_view slot) const {
    return optimizerKey(names_[parameter], options_.kind(), slot);
}

void JointOptimizer::save(NamedTensors& checkpoint) const {
    const Method::Memory memory = method_->memory();
    for (std::size_t i = 0; i < names_.size(); ++i) {
        checkpoint[key(i, countsSlot)] = at::tensor(memory.counts, at::kDouble);
    }
    for (const auto& [slot, vectors] : memory.vectors) {
        const at::Tensor rows = vectors.empty() ? at::Tensor() : at::stack(vectors);
        std::int64_t offset = 0;
        for (std::size_t i = 0; rows.defined() && i < names_.size(); offset += parameters_[i++].numel()) {
            checkpoint[key(i, slot)] = rows.narrow(1, offset, parameters_[i].numel());
        }
    }
}

std::vector<at::Tensor> JointOptimizer::storedVectors(const StoredTensors& checkpoint,
                                                      const std::string& slot) const {
    std::vector<at::Tensor> columns;
    for (std::size_t i = 0; i < names_.size() && checkpoint.contains(key(0, slot)); ++i) {
        const auto found = checkpoint.find(key(i, slot));
        const Shape shape = found == checkpoint.end() ? Shape() : found->second.shape;
        if (shape.size() != 2 || shape[1] != parameters_[i].numel() ||
            (i > 0 && shape[0] != columns[0].size(0))) {
            throw InputError("", key(i, slot) + " is missing or has the wrong shape");
        }
        columns.push_back(storedValues(found->first, found->second).to(parameters_[i].options()));
    }
    std::vector<at::Tensor> vectors = columns.empty() ? columns : at::cat(columns, 1).unbind();
    for (at::Tensor& vector : vectors) {
        // Aligned as it was when it was made, since that can change how a product is summed.
        vector = vector.clone();
    }
    return vectors;
}

void JointOptimizer::restore(const StoredTensors& checkpoint) {
    for (const auto& entry : state_.tensors()) {
        if (checkpoint.contains(optimizerKey(entry.first, options_.kind(), countsSlot)) !=
            std::ranges::binary_search(names_, entry.first)) {
            return;
        }
    }
    Method::Memory memory = method_->memory();
    const at::Tensor counts = at::empty({std::ssize(memory.counts)}, at::kDouble);
    copyStored(key(0, countsSlot), checkpoint.at(key(0, countsSlot)), counts);
    std::copy_n(counts.const_data_ptr<double>(), counts.numel(), memory.counts.begin());
    for (auto& [slot, vectors] : memory.vectors) {
        vectors = storedVectors(checkpoint, slot);
    }
    method_->recall(std::move(memory));
}

} // namespace lrlab
