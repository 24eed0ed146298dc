// What batch norm knows of each column. It has Highway's guard, as packs-inl.h has.
#if defined(LRLAB_BATCH_STATISTICS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LRLAB_BATCH_STATISTICS_INL_H
#undef LRLAB_BATCH_STATISTICS_INL_H
#else
#define LRLAB_BATCH_STATISTICS_INL_H
#endif

#include "core/engine/host/layers/packs-inl.h"
#include "core/models/kinds/norm_constants.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {

/// Sums are in floats over so many rows, and in doubles from there on.
inline constexpr std::int64_t rowsInStrip = 256;

inline std::int64_t stripsOf(const Matrix& values) { return (values.rows + rowsInStrip - 1) / rowsInStrip; }

inline Share rowsOfStrip(const Matrix& values, std::int64_t strip) {
    return {strip * rowsInStrip, std::min(values.rows, (strip + 1) * rowsInStrip)};
}

/// Calls `work(rows, column, part)` for each pack of columns in each strip of rows.
template <class Work> void forEachStrip(const Matrix& values, const Turn& turn, const Work& work) {
    inShares(turn.threads, stripsOf(values), [&](const Share& share) HWY_ATTR {
        for (std::int64_t strip = share.first; strip < share.end; ++strip) {
            forEachPack(values.columns, [&](std::int64_t c, auto part)
                                            HWY_ATTR { work(rowsOfStrip(values, strip), c, part); });
        }
    });
}

/// The norm of a pack of columns.
struct ColumnNorms {
    Pack mean, scale, bias, offset, slope;

    HWY_INLINE Pack output(Pack input) const { return hn::MulAdd(input - mean, scale, bias); }
    /// Part of it comes through the batch's statistics.
    HWY_INLINE Pack gradient(Pack input, Pack ofOutput) const {
        return hn::MulAdd(ofOutput, scale, hn::MulAdd(input - mean, slope, offset));
    }
};

class BatchStatistics {
public:
    BatchStatistics(const Affine& parameters, const RunningStatistics& running, bool training)
        : parameters_(parameters), running_(running), training_(training),
          ofColumns_(columnValues_.shaped(RowCount, wholePacks(parameters.weight.rows))) {}

    bool trains() const { return parameters_.trains(); }

    HWY_INLINE ColumnNorms at(std::int64_t column) const {
        return {.mean = load(ofColumns_.row(Mean) + column),
                .scale = load(ofColumns_.row(Scale) + column),
                .bias = load(parameters_.bias.data + column),
                .offset = load(ofColumns_.row(Offset) + column),
                .slope = load(ofColumns_.row(Slope) + column)};
    }

    void forward(const Matrix& input, const Turn& turn) {
        rows_ = static_cast<double>(input.rows);
        const Matrix sums = training_ ? sumStrips<false>(input, input, turn) : Matrix();
        for (std::int64_t c = 0; c < input.columns; ++c) {
            const auto [mean, variance] =
                training_ ? measure(input, sums, c)
                          : std::pair<double, double>(running_.mean[c], running_.variance[c]);
            const double inverseDeviation = 1 / std::sqrt(variance + normEpsilon);
            ofColumns_.row(Mean)[c] = static_cast<float>(mean);
            ofColumns_.row(InverseDeviation)[c] = static_cast<float>(inverseDeviation);
            ofColumns_.row(Scale)[c] = static_cast<float>(inverseDeviation * parameters_.weight.data[c]);
        }
        *running_.batchesSeen += training_ ? 1 : 0;
    }

    /// Takes the gradient by the outputs of these inputs. That of any others is 0.
    void backward(const Matrix& inputs, const Matrix& gradient, const Turn& turn) {
        const Matrix sums = sumStrips<true>(inputs, gradient, turn);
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
            ofColumns_.row(Offset)[c] = static_cast<float>(-scale * ofBias / rows_);
            ofColumns_.row(Slope)[c] = static_cast<float>(-scale * inverseDeviation * ofGain / rows_);
        }
    }

private:
    /// The rows of `ofColumns_`.
    enum Row : std::uint8_t { Mean, InverseDeviation, Scale, Offset, Slope, RowCount };

    /// Two rows for each strip. Of the input: the sums of d and d², where d is measured from the strip's
    /// first row, so that a large mean does not swamp a small spread. Of a gradient g: those of g and g·(x −
    /// mean).
    template <bool OfGradient> Matrix sumStrips(const Matrix& input, const Matrix& values, const Turn& turn) {
        const Matrix sums = sums_.shaped(2 * stripsOf(input), ofColumns_.columns);
        forEachStrip(input, turn, [&](const Share rows, std::int64_t c, auto) HWY_ATTR {
            const Pack origin = load((OfGradient ? ofColumns_.row(Mean) : input.row(rows.first)) + c);
            Pack sum = all(0);
            Pack weighted = all(0);
            for (std::int64_t row = rows.first; row < rows.end; ++row) {
                const Pack centred = load(input.row(row) + c) - origin;
                const Pack value = OfGradient ? load(values.row(row) + c) : centred;
                sum += value;
                weighted = hn::MulAdd(value, centred, weighted);
            }
            store(sums.row(rows.first / rowsInStrip * 2) + c, sum);
            store(sums.row(rows.first / rowsInStrip * 2 + 1) + c, weighted);
        });
        return sums;
    }

    /// The batch's mean and variance, which also move the running ones.
    std::pair<double, double> measure(const Matrix& input, const Matrix& sums, std::int64_t column) const {
        const double origin = input.data[column];
        double sum = 0;
        double squares = 0;
        for (std::int64_t strip = 0; strip < stripsOf(input); ++strip) {
            const Share rows = rowsOfStrip(input, strip);
            const double shift = input.row(rows.first)[column] - origin;
            const double shifted = shift * static_cast<double>(rows.end - rows.first);
            const double own = sums.row(2 * strip)[column];
            sum += own + shifted;
            squares += sums.row(2 * strip + 1)[column] + shift * (2 * own + shifted);
        }
        const double mean = origin + sum / rows_;
        squares = std::max(squares - sum * sum / rows_, 0.0);
        const auto follow = [](float& kept, double value) {
            kept = static_cast<float>(kept + batchNormMomentum * (value - kept));
        };
        follow(running_.mean[column], mean);
        follow(running_.variance[column], squares / (rows_ - 1));
        return {mean, squares / rows_};
    }

    Affine parameters_;
    RunningStatistics running_;
    bool training_;
    double rows_ = 0;
    Buffer columnValues_;
    Matrix ofColumns_;
    Buffer sums_;
};

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
