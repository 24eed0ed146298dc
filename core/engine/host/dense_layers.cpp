#include "core/engine/host/dense_layers.h"

#include "core/engine/host/vector_loop.h"

#include <algorithm>

namespace lrlab {
namespace {

/// A NaN stays one, so that a run that diverges is seen to.
LRLAB_VECTOR_LOOP void addBias(const Matrix& values, const float* bias, float floor) {
    for (std::int64_t feature = 0; feature < values.rows; ++feature) {
        float* row = values.row(feature);
        const float shift = bias[feature];
        for (std::int64_t i = 0; i < values.columns; ++i) {
            const float sum = row[i] + shift;
            row[i] = sum < floor ? floor : sum;
        }
    }
}

LRLAB_VECTOR_LOOP void backThroughRelu(float* gradient, const float* output, std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) {
        const float passed = gradient[i];
        gradient[i] = output[i] <= 0 ? 0 : passed;
    }
}

LRLAB_VECTOR_LOOP void sumRows(const Matrix& values, float* sums, bool adds) {
    for (std::int64_t feature = 0; feature < values.rows; ++feature) {
        const float* row = values.row(feature);
        Pack pack{};
        std::int64_t i = 0;
        for (; i + packWidth <= values.columns; i += packWidth) {
            pack += load(row + i);
        }
        float sum = ((pack[0] + pack[4]) + (pack[1] + pack[5])) + ((pack[2] + pack[6]) + (pack[3] + pack[7]));
        for (; i < values.columns; ++i) {
            sum += row[i];
        }
        tally(sums[feature], sum, adds);
    }
}

} // namespace

DenseLayers::DenseLayers(const ModelState& state, std::int64_t batchRows) {
    for (const auto& [weight, bias] : denseLayersOf(state)) {
        layers_.push_back({HostParameter(weight), HostParameter(bias), Matrix(batchRows, weight.size(1)),
                           Matrix(weight.size(0), batchRows), Matrix(weight.size(0), batchRows)});
    }
    layers_.back().outputGradient = layers_.back().output;
    inputByFeature_ = Matrix(input().columns, batchRows);
}

const Matrix& DenseLayers::forward() {
    transpose(input(), inputByFeature_);
    const Matrix* values = &inputByFeature_;
    for (Layer& layer : layers_) {
        multiply(layer.output, layer.weight.values.tensor, values->tensor);
        addBias(layer.output, layer.bias.values.data,
                &layer == &layers_.back() ? -std::numeric_limits<float>::infinity() : 0);
        values = &layer.output;
    }
    return *values;
}

void DenseLayers::backward(bool adds, bool toInput) {
    const auto trains = [](const Layer& layer) { return layer.weight.trains() || layer.bias.trains(); };
    const std::int64_t lowest = toInput ? 0 : std::ranges::find_if(layers_, trains) - layers_.begin();
    for (std::int64_t i = std::ssize(layers_) - 1; i >= lowest; --i) {
        Layer& layer = layers_[i];
        if (layer.bias.trains()) {
            sumRows(layer.outputGradient, layer.bias.gradient.data, adds);
        }
        if (layer.weight.trains()) {
            if (i > 0) {
                transpose(layers_[i - 1].output, layer.inputByRow);
            }
            multiply(layer.weight.gradient, layer.outputGradient.tensor, layer.inputByRow.tensor, adds);
        }
        if (i > lowest) {
            Layer& below = layers_[i - 1];
            multiply(below.outputGradient, layer.weight.values.transposed, layer.outputGradient.tensor);
            backThroughRelu(below.outputGradient.data, below.output.data,
                            below.output.rows * below.output.columns);
        }
    }
    if (toInput) {
        multiply(input(), layers_.front().outputGradient.transposed, layers_.front().weight.values.tensor);
    }
}

} // namespace lrlab
