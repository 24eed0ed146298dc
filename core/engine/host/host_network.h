#pragma once

#include "core/engine/host/conv_block.h"
#include "core/engine/host/dense_layers.h"
#include "core/engine/objective.h"

namespace lrlab {

/// An `mlp` or a `cnn` with its default layers, on the CPU with its backward pass written out, for batches of
/// one size. It allocates nothing once it is made. Autograd's `Objective` is the reference that the tests
/// hold it to.
class HostNetwork {
public:
    /// Without `training`, batch norm uses its running statistics. `state` must outlive it.
    HostNetwork(const ModelState& state, Examples examples, std::int64_t batchRows, int threads,
                bool training);

    /// Fills the model's gradient with the mean over `rows`, which are whole batches, and returns their loss.
    double computeGradient(std::span<const std::int64_t> rows);
    /// Over all its examples.
    Scores score();

private:
    struct RowScore {
        double loss;
        /// 1 or 0; NaN when the targets are numbers.
        double correct;
    };

    /// Of the example `row`, whose outputs are that column. It leaves there the loss's gradient, times
    /// `weight`.
    RowScore scoreRow(const Matrix& outputs, std::int64_t column, std::int64_t row, float weight) const;
    /// Rows past those given keep the last batch's values.
    const Matrix& forward(std::span<const std::int64_t> rows);
    void backward(bool adds);

    Examples examples_;
    std::vector<ConvBlock> blocks_;
    DenseLayers dense_;
    /// One image, on its way between layouts.
    std::vector<float> image_;
};

} // namespace lrlab
