#pragma once

#include "core/engine/loading/ready_rows.h"
#include "core/models/task.h"

#include <ATen/core/Tensor.h>

#include <span>

namespace lrlab {

/// Rows of inputs and their targets, on a device. Copies share them. Images stay bytes and are standardised
/// as they are read, which takes a quarter of the memory.
class Examples {
public:
    /// The rows and scalings are those of a `ReadyRows`. On the CPU, their memory becomes the tensors'.
    Examples(Rows rows, const DataInfo& info, std::vector<Scaling> scalings, c10::Device device);

    std::int64_t count() const { return inputs_.size(0); }
    /// The inputs in a row.
    std::int64_t rowValues() const { return rowValues_; }
    Targets predicts() const { return predicts_; }
    /// The same for copies, and for no other rows that are in memory.
    const void* identity() const { return inputs_.unsafeGetTensorImpl(); }

    /// Standardised, or a text's bytes as indices. `rows` has one dimension and is on the same device.
    at::Tensor inputs(const at::Tensor& rows) const;
    /// For each row: its class, its numbers, or the byte after each place.
    at::Tensor targets(const at::Tensor& rows) const;

    /// From inputs as the data gives them to what the model takes, and back.
    at::Tensor standardised(const at::Tensor& raw) const { return raw.sub(means_).mul_(scales_); }
    at::Tensor raw(const at::Tensor& standardised) const { return standardised.div(scales_).add_(means_); }

    // For the CPU alone. The first two write what `inputs` and `targets` return.
    void copyInputs(std::span<const std::int64_t> rows, float* values) const;
    void copyLabels(std::span<const std::int64_t> rows, std::int64_t* labels) const;
    std::span<const float> numbers(std::int64_t row) const {
        return {hostNumbers_ + row * outputs_, outputs_};
    }

private:
    void prefetch(std::int64_t row) const;

    Targets predicts_;
    std::size_t outputs_;
    std::int64_t rowValues_;
    std::vector<Scaling> scalings_;
    at::Tensor inputs_;
    at::Tensor targets_;
    /// The scalings, shaped to broadcast over a row.
    at::Tensor means_;
    at::Tensor scales_;
    const std::uint8_t* hostInputs_ = nullptr;
    const std::int64_t* hostLabels_ = nullptr;
    const float* hostNumbers_ = nullptr;
    bool inBytes_ = false;
};

struct Dataset {
    Dataset(ReadyRows ready, const DataInfo& info, c10::Device device);

    /// For each number that is predicted: its unit as `LoadedData` has it, and in that unit its variance over
    /// the rows that validate.
    Numbers targetUnits;
    Numbers validationVariances;
    Examples training;
    /// It may have no rows.
    Examples validation;
};

} // namespace lrlab
