#include "core/engine/host/layers/layer.h"
#include "core/models/kinds/norm_constants.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/host/layers/layer_norm.cpp"
#include <hwy/foreach_target.h>

#include "core/engine/host/layers/packs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {
namespace {

class LayerNorm final : public Layer {
public:
    LayerNorm(const Affine& parameters, std::int64_t span) : parameters_(parameters), span_(span) {}

    bool trains() const override { return parameters_.trains(); }

    Matrix forward(Matrix input, const Turn& turn) override {
        input_ = input;
        const Matrix output = output_.like(input);
        const Matrix moments = moments_.shaped(input.rows / span_, 2);
        inShares(turn.threads, moments.rows, [&](const Share& share) HWY_ATTR {
            // In a loop of their own, where one group's sums need not wait for the last one's.
            for (std::int64_t group = share.first; group < share.end; ++group) {
                measure(input.row(group * span_), moments.row(group));
            }
            for (std::int64_t group = share.first; group < share.end; ++group) {
                const Pack mean = all(moments.row(group)[0]);
                const Pack inverseDeviation = all(moments.row(group)[1]);
                forEachPackIn(group, [=, from = input.data, to = output.data, gain = parameters_.weight.data,
                                      bias = parameters_.bias.data](std::int64_t i, std::int64_t c,
                                                                    auto part) HWY_ATTR {
                    part.put(to + i, hn::MulAdd((load(from + i) - mean) * inverseDeviation, load(gain + c),
                                                load(bias + c)));
                });
            }
        });
        return output;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool) override {
        const Matrix moments = moments_.shaped(gradient.rows / span_, 2);
        const Matrix sums = sums_.shaped(std::int64_t{2} * turn.threads, wholePacks(gradient.columns));
        std::fill_n(sums.data, sums.size(), 0.0F);
        inShares(turn.threads, moments.rows, [&](const Share& share) HWY_ATTR {
            for (std::int64_t group = share.first; group < share.end; ++group) {
                backThrough(group, moments.row(group), gradient.data, sums.row(std::int64_t{2} * share.index),
                            sums.row(2 * share.index + 1));
            }
        });
        for (std::int64_t c = 0; c < gradient.columns; ++c) {
            double ofGain = 0;
            double ofBias = 0;
            for (std::int64_t row = 0; row < sums.rows; row += 2) {
                ofGain += sums.row(row)[c];
                ofBias += sums.row(row + 1)[c];
            }
            parameters_.weight.tally(c, ofGain, turn);
            parameters_.bias.tally(c, ofBias, turn);
        }
        return gradient;
    }

private:
    float share() const { return 1 / static_cast<float>(span_ * input_.columns); }

    /// Calls `work(index, column, part)` for each pack of the group's rows.
    template <class Work> HWY_INLINE void forEachPackIn(std::int64_t group, const Work& work) const {
        const std::int64_t columns = input_.columns;
        for (std::int64_t row = group * span_, end = row + span_; row < end; ++row) {
            forEachPack(columns,
                        [&](std::int64_t c, auto part) HWY_ATTR { work(row * columns + c, c, part); });
        }
    }

    /// Their mean, and the inverse of their deviation.
    HWY_INLINE void measure(const float* values, float* moments) const {
        const std::int64_t count = span_ * input_.columns;
        Pack sum = all(0);
        forEachPack(count, [&](std::int64_t i, auto part) HWY_ATTR { sum += part.only(load(values + i)); });
        const Pack mean = hn::SumOfLanes(floats, sum) * all(share());
        Pack squares = all(0);
        forEachPack(count, [&](std::int64_t i, auto part) HWY_ATTR {
            const Pack centred = part.only(load(values + i) - mean);
            squares = hn::MulAdd(centred, centred, squares);
        });
        moments[0] = hn::GetLane(mean);
        moments[1] = 1 / std::sqrt(sumOf(squares) * share() + static_cast<float>(normEpsilon));
    }

    HWY_INLINE void backThrough(std::int64_t group, const float* moments, float* gradient, float* ofGain,
                                float* ofBias) const {
        const Pack mean = all(moments[0]);
        const Pack inverseDeviation = all(moments[1]);
        const float* const input = input_.data;
        const float* const gain = parameters_.weight.data;
        Pack sum = all(0);
        Pack weighted = all(0);
        forEachPackIn(group, [&](std::int64_t i, std::int64_t c, auto part) HWY_ATTR {
            const Pack normal = part.only((load(input + i) - mean) * inverseDeviation);
            const Pack passed = load(gradient + i);
            const Pack scaled = part.only(passed * load(gain + c));
            store(ofGain + c, hn::MulAdd(passed, normal, load(ofGain + c)));
            store(ofBias + c, load(ofBias + c) + passed);
            sum += scaled;
            weighted = hn::MulAdd(scaled, normal, weighted);
        });
        const Pack offset = hn::SumOfLanes(floats, sum) * all(share());
        const Pack slope = hn::SumOfLanes(floats, weighted) * all(share()) * inverseDeviation;
        forEachPackIn(group, [&](std::int64_t i, std::int64_t c, auto part) HWY_ATTR {
            const Pack ofMoments = hn::MulAdd(load(input + i) - mean, slope, offset);
            part.put(gradient + i,
                     hn::MulSub(load(gradient + i), load(gain + c), ofMoments) * inverseDeviation);
        });
    }

    Affine parameters_;
    std::int64_t span_;
    Matrix input_;
    Buffer output_;
    /// A row for each group.
    Buffer moments_;
    /// Of the gain's gradient and the bias's, for each thread.
    Buffer sums_;
};

} // namespace

LayerPtr newLayerNorm(const Affine& parameters, std::int64_t span) {
    return std::make_unique<LayerNorm>(parameters, span);
}

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lrlab {

HWY_EXPORT(newLayerNorm);

LayerPtr makeLayerNorm(const Affine& parameters, std::int64_t span) {
    return HWY_DYNAMIC_DISPATCH(newLayerNorm)(parameters, span);
}

} // namespace lrlab
#endif
