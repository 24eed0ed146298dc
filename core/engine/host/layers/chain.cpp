// Layers that are made of other layers, or only move values.
#include "core/engine/host/layers/layer.h"
#include "core/engine/host/vector_loop.h"

namespace lrlab {
namespace {

class Chain final : public Layer {
public:
    explicit Chain(Layers layers)
        : layers_(std::move(layers)),
          lowestTrained_(std::ranges::find_if(layers_, &Layer::trains) - layers_.begin()) {}

    bool trains() const override { return lowestTrained_ < std::ssize(layers_); }

    Matrix forward(Matrix values, const Turn& turn) override {
        for (const LayerPtr& layer : layers_) {
            values = layer->forward(values, turn);
        }
        return values;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool toInput) override {
        const std::int64_t lowest = toInput ? 0 : lowestTrained_;
        for (std::int64_t i = std::ssize(layers_) - 1; i >= lowest; --i) {
            gradient = layers_[i]->backward(gradient, turn, toInput || i > lowest);
        }
        return gradient;
    }

private:
    Layers layers_;
    std::int64_t lowestTrained_;
};

LRLAB_VECTOR_LOOP void addValues(const float* __restrict from, std::int64_t count, float* __restrict to) {
    for (std::int64_t i = 0; i < count; ++i) {
        to[i] += from[i];
    }
}

Matrix addedTo(const Matrix& sum, const Matrix& term, const Turn& turn) {
    inShares(turn.threads, sum.rows, [&](const Share& rows) {
        addValues(term.row(rows.first), (rows.end - rows.first) * sum.columns, sum.row(rows.first));
    });
    return sum;
}

class Residual final : public Layer {
public:
    explicit Residual(LayerPtr branch) : branch_(std::move(branch)) {}

    bool trains() const override { return branch_->trains(); }

    Matrix forward(Matrix input, const Turn& turn) override {
        return addedTo(branch_->forward(input, turn), input, turn);
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool toInput) override {
        const Matrix kept = kept_.like(gradient);
        std::copy_n(gradient.data, gradient.size(), kept.data);
        const Matrix ofBranch = branch_->backward(gradient, turn, toInput);
        return toInput ? addedTo(kept, ofBranch, turn) : kept;
    }

private:
    LayerPtr branch_;
    Buffer kept_;
};

class Transposition final : public Layer {
public:
    Transposition(std::int64_t rows, std::int64_t columnsOut) : rows_(rows), columnsOut_(columnsOut) {}

    Matrix forward(Matrix input, const Turn& turn) override {
        input_ = input;
        const Matrix output = output_.shaped(input.size() / columnsOut_, columnsOut_);
        transposeEach(input, output, rows_, turn);
        return output;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool) override {
        transposeEach(gradient, input_, gradient.size() / turn.examples / rows_, turn);
        return input_;
    }

private:
    static void transposeEach(const Matrix& from, const Matrix& to, std::int64_t rows, const Turn& turn) {
        const std::int64_t values = from.size() / turn.examples;
        inShares(turn.threads, turn.examples, [&](const Share& examples) {
            for (std::int64_t i = examples.first * values; i < examples.end * values; i += values) {
                transpose(from.data + i, values / rows, to.data + i, rows, rows, values / rows);
            }
        });
    }

    std::int64_t rows_;
    std::int64_t columnsOut_;
    Matrix input_;
    Buffer output_;
};

} // namespace

LayerPtr makeChain(Layers layers) { return std::make_unique<Chain>(std::move(layers)); }

LayerPtr makeResidual(LayerPtr branch) { return std::make_unique<Residual>(std::move(branch)); }

LayerPtr makeTransposition(std::int64_t rows, std::int64_t columnsOut) {
    return std::make_unique<Transposition>(rows, columnsOut);
}

} // namespace lrlab
