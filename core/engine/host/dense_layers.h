#pragma once

#include "core/engine/host/parameter.h"
#include "core/engine/model_state.h"

namespace lrlab {

/// The model's `fc` layers with ReLU between them, forward and backward, for batches of one size.
/// Activations have a row for each feature, so that no product needs the weights transposed on its right.
/// MKL is up to twice as slow with those.
class DenseLayers {
public:
    DenseLayers(const ModelState& state, std::int64_t batchRows);

    /// A row for each row of the batch, to be filled before `forward`.
    Matrix& input() { return layers_.front().inputByRow; }
    /// Returns the logits, with a row for each class. The loss's gradient takes their place for `backward`.
    const Matrix& forward();
    /// Sets the gradients of the parameters that train, or adds to them. With `toInput`, it leaves the
    /// input's gradient in `input`.
    void backward(bool adds, bool toInput);

private:
    struct Layer {
        HostParameter weight;
        HostParameter bias;
        Matrix inputByRow;
        Matrix output;
        Matrix outputGradient;
    };

    Matrix inputByFeature_;
    std::vector<Layer> layers_;
};

} // namespace lrlab
