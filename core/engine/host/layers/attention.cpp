#include "core/engine/host/layers/layer.h"
#include "core/engine/host/layers/product.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/host/layers/attention.cpp"
#include <hwy/foreach_target.h>

#include "core/engine/host/layers/packs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {
namespace {

/// Places are taken so many at a time, which spares most of the products with those that lie ahead.
constexpr std::int64_t placesInBlock = 32;

class Attention final : public Layer {
public:
    Attention(std::int64_t heads, const DropoutSite& dropout) : heads_(heads), dropout_(dropout) {}

    Matrix forward(Matrix input, const Turn& turn) override {
        input_ = input;
        const Matrix output = output_.shaped(input.rows, input.columns / 3);
        forEachHead(turn, [&](const Head& head) HWY_ATTR {
            scoreAgainst(head, factorAt(input_, head, Queries), Keys, head.chances);
            for (std::int64_t place = 0; place < head.places; ++place) {
                softmax(head.chances.row(place), place + 1, blockEnd(head, place), head.scale());
            }
            mixEarlier(head, dropped(head), factorAt(input_, head, Values), output, Queries);
        });
        return output;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool) override {
        const Matrix result = inputGradient_.like(input_);
        forEachHead(turn, [&](const Head& head) HWY_ATTR {
            const Factor ofMix = factorAt(gradient, head, Queries);
            mixLater(head, dropped(head), ofMix, result, Values);
            scoreAgainst(head, ofMix, Values, head.scratch);
            for (std::int64_t place = 0; place < head.places; ++place) {
                backThroughSoftmax(head, place);
            }
            mixEarlier(head, head.scratch, factorAt(input_, head, Keys), result, Queries);
            mixLater(head, head.scratch, factorAt(input_, head, Queries), result, Keys);
        });
        return result;
    }

private:
    /// The thirds of an input's row. An output's row has only the first.
    enum Third : std::uint8_t { Queries, Keys, Values };

    /// One head of one example.
    struct Head {
        std::int64_t places;
        std::int64_t width;
        std::int64_t firstRow;
        std::int64_t firstColumn;
        /// These have a row for each place, with zeros for the places ahead of it in its block.
        Matrix chances;
        Matrix scratch;
        /// Room for its keys or values, with a row for each feature.
        Matrix byFeature;
        DropoutMask mask;
        std::int64_t firstInMask;

        float scale() const { return 1 / std::sqrt(static_cast<float>(width)); }
    };

    template <class Work> void forEachHead(const Turn& turn, const Work& work) {
        const std::int64_t places = input_.rows / turn.examples;
        const std::int64_t width = input_.columns / 3 / heads_;
        const Matrix chances = chances_.shaped(turn.examples * heads_ * places, wholePacks(places));
        const Matrix scratch = scratch_.shaped(turn.threads * (places + width), chances.columns);
        const DropoutMask mask = dropout_.maskOf(turn.key, turn.part);
        inShares(turn.threads, turn.examples * heads_, [&](const Share& share) HWY_ATTR {
            const Matrix own{scratch.row(share.index * (places + width)), places, scratch.columns};
            for (std::int64_t i = share.first; i < share.end; ++i) {
                work(Head{.places = places,
                          .width = width,
                          .firstRow = i / heads_ * places,
                          .firstColumn = i % heads_ * width,
                          .chances = {chances.row(i * places), places, chances.columns},
                          .scratch = own,
                          .byFeature = {own.row(places), width, own.columns},
                          .mask = mask,
                          .firstInMask = (turn.firstExample * heads_ + i) * places * places});
            }
        });
    }

    static std::int64_t blockEnd(const Head& head, std::int64_t place) {
        return std::min(head.places, place - place % placesInBlock + placesInBlock);
    }
    float* cornerOf(const Matrix& values, const Head& head, Third third) const {
        return values.row(head.firstRow) + third * heads_ * head.width + head.firstColumn;
    }
    Factor factorAt(const Matrix& values, const Head& head, Third third) const {
        return {cornerOf(values, head, third), values.columns};
    }

    /// Each row of `left` times the keys or values up to the end of its block.
    void scoreAgainst(const Head& head, const Factor& left, Third third, const Matrix& scores) const {
        transpose(cornerOf(input_, head, third), input_.columns, head.byFeature.data, head.byFeature.columns,
                  head.places, head.width);
        for (std::int64_t first = 0; first < head.places; first += placesInBlock) {
            const std::int64_t end = blockEnd(head, first);
            multiply({.rows = end - first,
                      .columns = end,
                      .depth = head.width,
                      .left = {left.data + first * left.rowStride, left.rowStride},
                      .right = factorOf(head.byFeature),
                      .out = scores.row(first),
                      .outStride = scores.columns});
        }
    }

    /// `weights` times `right`, into that third of `out`.
    void mixEarlier(const Head& head, const Matrix& weights, const Factor& right, const Matrix& out,
                    Third third) const {
        for (std::int64_t first = 0; first < head.places; first += placesInBlock) {
            const std::int64_t end = blockEnd(head, first);
            multiply({.rows = end - first,
                      .columns = head.width,
                      .depth = end,
                      .left = {weights.row(first), weights.columns},
                      .right = right,
                      .out = cornerOf(out, head, third) + first * out.columns,
                      .outStride = out.columns});
        }
    }

    /// The same with `weights` transposed.
    void mixLater(const Head& head, const Matrix& weights, const Factor& right, const Matrix& out,
                  Third third) const {
        for (std::int64_t first = 0; first < head.places; first += placesInBlock) {
            multiply({.rows = blockEnd(head, first) - first,
                      .columns = head.width,
                      .depth = head.places - first,
                      .left = {weights.row(first) + first, 1, weights.columns},
                      .right = {right.data + first * right.rowStride, right.rowStride},
                      .out = cornerOf(out, head, third) + first * out.columns,
                      .outStride = out.columns});
        }
    }

    /// Of `count` scores times `scale`, with zeros from there up to `end`.
    static HWY_INLINE void softmax(float* row, std::int64_t count, std::int64_t end, float scale) {
        const Pack share = all(1 / exponentiate(row, count, scale, row).sum);
        for (std::int64_t i = 0; i < end; i += packWidth) {
            store(row + i, i < count ? load(row + i) * share : all(0));
        }
    }

    /// The chances after dropout.
    Matrix dropped(const Head& head) const {
        if (dropout_.rate == 0) {
            return head.chances;
        }
        for (std::int64_t place = 0; place < head.places; ++place) {
            for (std::int64_t i = 0; i < blockEnd(head, place); i += packWidth) {
                store(head.scratch.row(place) + i, masked(load(head.chances.row(place) + i), head.mask,
                                                          head.firstInMask + place * head.places + i));
            }
        }
        return head.scratch;
    }

    /// Turns a row of the scratch from the gradient by the dropped chances into that by the scores.
    HWY_INLINE void backThroughSoftmax(const Head& head, std::int64_t place) const {
        const float* const chances = head.chances.row(place);
        float* const row = head.scratch.row(place);
        const bool drops = dropout_.rate > 0;
        Pack sum = all(0);
        forEachPack(place + 1, [&](std::int64_t i, auto part) HWY_ATTR {
            const Pack passed =
                part.only(drops ? masked(load(row + i), head.mask, head.firstInMask + place * head.places + i)
                                : load(row + i));
            store(row + i, passed);
            sum = hn::MulAdd(passed, load(chances + i), sum);
        });
        sum = hn::SumOfLanes(floats, sum);
        const Pack scale = all(head.scale());
        for (std::int64_t i = 0, end = blockEnd(head, place); i < end; i += packWidth) {
            store(row + i, i <= place ? (load(row + i) - sum) * load(chances + i) * scale : all(0));
        }
    }

    std::int64_t heads_;
    DropoutSite dropout_;
    Matrix input_;
    Buffer output_;
    Buffer inputGradient_;
    Buffer chances_;
    Buffer scratch_;
};

} // namespace

LayerPtr newAttention(std::int64_t heads, const DropoutSite& dropout) {
    return std::make_unique<Attention>(heads, dropout);
}

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lrlab {

HWY_EXPORT(newAttention);

LayerPtr makeAttention(std::int64_t heads, const DropoutSite& dropout) {
    return HWY_DYNAMIC_DISPATCH(newAttention)(heads, dropout);
}

} // namespace lrlab
#endif
