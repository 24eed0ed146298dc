#include "core/engine/host/layers/layer.h"

#include <functional>

namespace lrlab {
namespace {

class Embedding final : public Layer {
public:
    Embedding(const Weights& bytes, const Weights& places) : bytes_(bytes), places_(places) {}

    bool trains() const override { return bytes_.gradient || places_.gradient; }

    Matrix forward(Matrix input, const Turn&) override {
        input_ = input;
        const Matrix output = output_.shaped(input.rows, bytes_.columns);
        for (std::int64_t row = 0; row < input.rows; ++row) {
            const float* const ofByte = bytes_.row(byteAt(row));
            std::transform(ofByte, ofByte + output.columns, places_.row(row % places_.rows), output.row(row),
                           std::plus());
        }
        return output;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool) override {
        addUp(gradient, bytes_, turn, [this](std::int64_t row) { return byteAt(row); });
        addUp(gradient, places_, turn, [this](std::int64_t row) { return row % places_.rows; });
        return {};
    }

private:
    std::int64_t byteAt(std::int64_t row) const { return static_cast<std::int64_t>(input_.data[row]); }

    template <class Entry>
    static void addUp(const Matrix& gradient, const Weights& table, const Turn& turn, const Entry& entryOf) {
        if (!table.gradient) {
            return;
        }
        if (!turn.adds()) {
            std::fill_n(table.gradient, table.size(), 0.0F);
        }
        for (std::int64_t row = 0; row < gradient.rows; ++row) {
            float* const sum = table.gradient + entryOf(row) * table.columns;
            std::transform(sum, sum + table.columns, gradient.row(row), sum, std::plus());
        }
    }

    Weights bytes_;
    Weights places_;
    Matrix input_;
    Buffer output_;
};

} // namespace

LayerPtr makeEmbedding(const Weights& bytes, const Weights& places) {
    return std::make_unique<Embedding>(bytes, places);
}

} // namespace lrlab
