#pragma once

#include "core/tasks/task.h"

#include <ATen/core/Tensor.h>

namespace lrlab {

/// Rows of inputs and their classes, on a device. Copies share them. On the CPU, images stay bytes and are
/// standardised as they are read, which moves a quarter of the memory.
class Examples {
public:
    /// A value v stands for (v − mean)·scale.
    struct Scaling {
        float mean = 0;
        float scale = 1;
    };

    /// `shape` is that of one row, whose first dimension has a scaling for each of its places.
    Examples(const Rows& rows, const Shape& shape, std::vector<Scaling> scalings, c10::Device device);

    std::int64_t count() const { return labels_.size(0); }
    at::IntArrayRef rowShape() const { return inputs_.sizes().slice(1); }

    /// Standardised. `rows` has one dimension and is on the same device.
    at::Tensor inputs(const at::Tensor& rows) const;
    at::Tensor labels(const at::Tensor& rows) const { return labels_.index_select(0, rows); }

    /// From inputs as the data gives them to what the model takes, and back.
    at::Tensor standardised(const at::Tensor& raw) const { return raw.sub(means_).mul_(scales_); }
    at::Tensor raw(const at::Tensor& standardised) const { return standardised.div(scales_).add_(means_); }

    // For the CPU alone.
    void copyRow(std::int64_t row, float* standardised) const;
    void prefetch(std::int64_t row) const;
    std::int64_t label(std::int64_t row) const { return hostLabels_[row]; }

private:
    at::Tensor inputs_;
    at::Tensor labels_;
    std::vector<Scaling> scalings_;
    /// The same, shaped to broadcast over a row.
    at::Tensor means_;
    at::Tensor scales_;
    const std::uint8_t* hostInputs_ = nullptr;
    const std::int64_t* hostLabels_ = nullptr;
    std::int64_t rowValues_ = 0;
    bool inBytes_ = false;
};

struct Dataset {
    Examples training;
    Examples validation;
};

Dataset loadDataset(const Spec& data, const DataInfo& info, c10::Device device);

} // namespace lrlab
