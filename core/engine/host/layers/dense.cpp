#include "core/engine/host/layers/layer.h"
#include "core/engine/host/layers/product.h"

namespace lrlab {
namespace {

class Dense final : public Layer {
public:
    explicit Dense(const Affine& parameters) : parameters_(parameters) {}

    bool trains() const override { return parameters_.trains(); }

    Matrix forward(Matrix input, const Turn& turn) override {
        input_ = input;
        const auto& [weight, bias] = parameters_;
        const Matrix output = output_.shaped(input.rows, weight.rows);
        multiply({.rows = input.rows,
                  .columns = output.columns,
                  .depth = input.columns,
                  .left = factorOf(input),
                  .right = factorOf(weight).transposed(),
                  .out = output.data,
                  .outStride = output.columns,
                  .start = {bias.data, 0}},
                 turn.threads);
        return output;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool toInput) override {
        const auto& [weight, bias] = parameters_;
        if (bias.gradient) {
            sumRows(gradient, bias.gradient, turn.adds());
        }
        if (weight.gradient) {
            multiply({.rows = weight.rows,
                      .columns = weight.columns,
                      .depth = gradient.rows,
                      .left = factorOf(gradient).transposed(),
                      .right = factorOf(input_),
                      .out = weight.gradient,
                      .outStride = weight.columns,
                      .start = {turn.adds() ? weight.gradient : nullptr, weight.columns}},
                     turn.threads);
        }
        if (toInput) {
            multiply({.rows = input_.rows,
                      .columns = input_.columns,
                      .depth = gradient.columns,
                      .left = factorOf(gradient),
                      .right = factorOf(weight),
                      .out = input_.data,
                      .outStride = input_.columns},
                     turn.threads);
        }
        return input_;
    }

private:
    Affine parameters_;
    Matrix input_;
    Buffer output_;
};

} // namespace

LayerPtr makeDense(const Affine& parameters) { return std::make_unique<Dense>(parameters); }

} // namespace lrlab
