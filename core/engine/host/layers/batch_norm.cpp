#include "core/engine/host/layers/layer.h"
#include "core/models/kinds/norm_constants.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/host/layers/batch_norm.cpp"
#include <hwy/foreach_target.h>

#include "core/engine/host/layers/packs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {
namespace {

/// Sums are in floats over so many rows, and in doubles from there on.
constexpr std::int64_t rowsInBlock = 256;

class BatchNorm final : public Layer {
public:
    BatchNorm(const Affine& parameters, const RunningStatistics& running, bool training)
        : parameters_(parameters), running_(running), training_(training),
          ofColumns_(columnValues_.shaped(RowCount, wholePacks(parameters.weight.rows))) {}

    bool trains() const override { return parameters_.trains(); }

    Matrix forward(Matrix input, const Turn& turn) override {
        input_ = input;
        const Matrix sums = training_ ? sumBlocks<false>(input, turn) : Matrix();
        for (std::int64_t c = 0; c < input.columns; ++c) {
            const auto [mean, variance] =
                training_ ? measure(sums, c)
                          : std::pair<double, double>(running_.mean[c], running_.variance[c]);
            const double inverseDeviation = 1 / std::sqrt(variance + normEpsilon);
            ofColumns_.row(Mean)[c] = static_cast<float>(mean);
            ofColumns_.row(InverseDeviation)[c] = static_cast<float>(inverseDeviation);
            ofColumns_.row(Scale)[c] = static_cast<float>(inverseDeviation * parameters_.weight.data[c]);
        }
        *running_.batchesSeen += training_ ? 1 : 0;
        const Matrix output = output_.like(input);
        forEachStrip(turn, [&](const Share rows, std::int64_t c, auto part) HWY_ATTR {
            const Pack mean = load(ofColumns_.row(Mean) + c);
            const Pack scale = load(ofColumns_.row(Scale) + c);
            const Pack bias = load(parameters_.bias.data + c);
            const Matrix from = input;
            float* const to = output.data;
            for (std::int64_t i = rows.first * from.columns + c; i < rows.end * from.columns;
                 i += from.columns) {
                part.put(to + i, hn::MulAdd(load(from.data + i) - mean, scale, bias));
            }
        });
        return output;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool toInput) override {
        const Matrix sums = sumBlocks<true>(gradient, turn);
        const auto count = static_cast<double>(gradient.rows);
        for (std::int64_t c = 0; c < gradient.columns; ++c) {
            const double inverseDeviation = ofColumns_.row(InverseDeviation)[c];
            const double scale = ofColumns_.row(Scale)[c];
            double ofBias = 0;
            double ofGain = 0;
            for (std::int64_t row = 0; row < sums.rows; row += 2) {
                ofBias += sums.row(row)[c];
                ofGain += sums.row(row + 1)[c] * inverseDeviation;
            }
            parameters_.bias.tally(c, ofBias, turn);
            parameters_.weight.tally(c, ofGain, turn);
            ofColumns_.row(Offset)[c] = static_cast<float>(-scale * ofBias / count);
            ofColumns_.row(Slope)[c] = static_cast<float>(-scale * inverseDeviation * ofGain / count);
        }
        if (toInput) {
            forEachStrip(turn, [&](const Share rows, std::int64_t c, auto part) HWY_ATTR {
                const Pack mean = load(ofColumns_.row(Mean) + c);
                const Pack scale = load(ofColumns_.row(Scale) + c);
                const Pack offset = load(ofColumns_.row(Offset) + c);
                const Pack slope = load(ofColumns_.row(Slope) + c);
                const Matrix from = input_;
                float* const to = gradient.data;
                for (std::int64_t i = rows.first * from.columns + c; i < rows.end * from.columns;
                     i += from.columns) {
                    part.put(to + i, hn::MulAdd(load(to + i), scale,
                                                hn::MulAdd(load(from.data + i) - mean, slope, offset)));
                }
            });
        }
        return gradient;
    }

private:
    /// The rows of `ofColumns_`. Through the batch's statistics, an input x has the gradient
    /// offset + slope·(x − mean).
    enum Row : std::uint8_t { Mean, InverseDeviation, Scale, Offset, Slope, RowCount };

    std::int64_t blocks() const { return (input_.rows + rowsInBlock - 1) / rowsInBlock; }
    Share rowsOf(std::int64_t block) const {
        return {block * rowsInBlock, std::min(input_.rows, (block + 1) * rowsInBlock)};
    }

    /// Calls `work(rows, column, part)` for each pack of columns in each block of rows.
    template <class Work> void forEachStrip(const Turn& turn, const Work& work) const {
        inShares(turn.threads, blocks(), [&](const Share& share) HWY_ATTR {
            for (std::int64_t block = share.first; block < share.end; ++block) {
                forEachPack(input_.columns,
                            [&](std::int64_t c, auto part) HWY_ATTR { work(rowsOf(block), c, part); });
            }
        });
    }

    /// Two rows for each block. Of the input: the sums of d and d², where d is measured from the block's
    /// first row, so that a large mean does not swamp a small spread. Of a gradient g: those of g and g·(x −
    /// mean).
    template <bool OfGradient> Matrix sumBlocks(const Matrix& values, const Turn& turn) {
        const Matrix sums = sums_.shaped(2 * blocks(), ofColumns_.columns);
        forEachStrip(turn, [&](const Share rows, std::int64_t c, auto) HWY_ATTR {
            const Pack origin = load((OfGradient ? ofColumns_.row(Mean) : input_.row(rows.first)) + c);
            Pack sum = all(0);
            Pack weighted = all(0);
            for (std::int64_t row = rows.first; row < rows.end; ++row) {
                const Pack centred = load(input_.row(row) + c) - origin;
                const Pack value = OfGradient ? load(values.row(row) + c) : centred;
                sum += value;
                weighted = hn::MulAdd(value, centred, weighted);
            }
            store(sums.row(rows.first / rowsInBlock * 2) + c, sum);
            store(sums.row(rows.first / rowsInBlock * 2 + 1) + c, weighted);
        });
        return sums;
    }

    /// The batch's mean and variance, which also move the running ones.
    std::pair<double, double> measure(const Matrix& sums, std::int64_t column) const {
        const double origin = input_.data[column];
        double sum = 0;
        double squares = 0;
        for (std::int64_t block = 0; block < blocks(); ++block) {
            const Share rows = rowsOf(block);
            const double shift = input_.row(rows.first)[column] - origin;
            const double shifted = shift * static_cast<double>(rows.end - rows.first);
            const double own = sums.row(2 * block)[column];
            sum += own + shifted;
            squares += sums.row(2 * block + 1)[column] + shift * (2 * own + shifted);
        }
        const auto count = static_cast<double>(input_.rows);
        const double mean = origin + sum / count;
        squares = std::max(squares - sum * sum / count, 0.0);
        const auto follow = [](float& kept, double value) {
            kept = static_cast<float>(kept + batchNormMomentum * (value - kept));
        };
        follow(running_.mean[column], mean);
        follow(running_.variance[column], squares / (count - 1));
        return {mean, squares / count};
    }

    Affine parameters_;
    RunningStatistics running_;
    bool training_;
    Buffer columnValues_;
    Matrix ofColumns_;
    Matrix input_;
    Buffer output_;
    Buffer sums_;
};

} // namespace

LayerPtr newBatchNorm(const Affine& parameters, const RunningStatistics& running, bool training) {
    return std::make_unique<BatchNorm>(parameters, running, training);
}

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lrlab {

HWY_EXPORT(newBatchNorm);

LayerPtr makeBatchNorm(const Affine& parameters, const RunningStatistics& running, bool training) {
    return HWY_DYNAMIC_DISPATCH(newBatchNorm)(parameters, running, training);
}

} // namespace lrlab
#endif
