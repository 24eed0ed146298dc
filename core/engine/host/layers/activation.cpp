#include "core/engine/host/layers/layer.h"

#include <map>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/host/layers/activation.cpp"
#include <hwy/foreach_target.h>

#include "core/engine/host/layers/packs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {
namespace {

struct ValueAndSlope {
    Pack value;
    Pack slope;
};

// A NaN stays one in each of these.

HWY_INLINE ValueAndSlope relu(Pack x) {
    return {hn::IfThenZeroElse(x < all(0), x), hn::IfThenZeroElse(x <= all(0), all(1))};
}

HWY_INLINE ValueAndSlope leakyRelu(Pack x) {
    const Pack slope = hn::IfThenElse(x > all(0), all(1), all(0.01F));
    return {x * slope, slope};
}

/// A minimax fit up to 9, from where tanh is 1 in a float. It is within 3.2e-7, and faster than Highway's.
HWY_INLINE ValueAndSlope hyperbolicTangent(Pack x) {
    const Pack square = x * x;
    const Pack fit = x *
                     polynomial(square, 1.32429054e-8F, 2.05341221e-5F, 3.49129201e-3F, 0.133775011F, 1.0F) /
                     polynomial(square, 7.73248189e-7F, 3.27842368e-4F, 2.58609205e-2F, 0.46710822F, 1.0F);
    const Pack y =
        hn::IfThenElse(hn::Or(square > all(81), hn::Abs(fit) > all(1)), hn::CopySign(all(1), x), fit);
    return {y, hn::NegMulAdd(y, y, all(1))};
}

HWY_INLINE ValueAndSlope sigmoid(Pack x) {
    const Pack small = exponential(hn::Neg(hn::Abs(x)));
    const Pack inverse = all(1) / (all(1) + small);
    return {hn::IfThenElse(x < all(0), small * inverse, inverse), small * inverse * inverse};
}

HWY_INLINE ValueAndSlope silu(Pack x) {
    const ValueAndSlope gate = sigmoid(x);
    return {x * gate.value, hn::MulAdd(x, gate.slope, gate.value)};
}

/// The normal distribution's tail is Abramowitz and Stegun's 26.2.17, which is within 7.5e-8.
HWY_INLINE ValueAndSlope gelu(Pack x) {
    const Pack density = exponential(x * x * all(-0.5F)) *
                         all(std::numbers::inv_sqrtpi_v<float> / std::numbers::sqrt2_v<float>);
    const Pack t = all(1) / hn::MulAdd(hn::Abs(x), all(0.2316419F), all(1));
    const Pack series = polynomial(t, 1.330274429F, -1.821255978F, 1.781477937F, -0.356563782F, 0.319381530F);
    const Pack tail = density * series * t;
    const Pack below = hn::IfThenElse(x < all(0), tail, all(1) - tail);
    return {x * below, hn::MulAdd(x, density, below)};
}

template <ValueAndSlope (*function)(Pack)> class Activation final : public Layer {
public:
    static LayerPtr make() { return std::make_unique<Activation>(); }

    Matrix forward(Matrix input, const Turn& turn) override {
        forEachPackOf(input, turn.threads,
                      [values = input.data, slopes = slopes_.like(input).data](std::int64_t i) HWY_ATTR {
                          const ValueAndSlope result = function(load(values + i));
                          store(values + i, result.value);
                          store(slopes + i, result.slope);
                      });
        return input;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool) override {
        forEachPackOf(gradient, turn.threads,
                      [values = gradient.data, slopes = slopes_.like(gradient).data](std::int64_t i)
                          HWY_ATTR { store(values + i, load(values + i) * load(slopes + i)); });
        return gradient;
    }

private:
    Buffer slopes_;
};

} // namespace

LayerPtr newActivation(const std::string& name) {
    static const std::map<std::string, LayerPtr (*)()> makers{
        {"relu", Activation<relu>::make},
        {"leaky_relu", Activation<leakyRelu>::make},
        {"tanh", Activation<hyperbolicTangent>::make},
        {"sigmoid", Activation<sigmoid>::make},
        {"silu", Activation<silu>::make},
        {"gelu", Activation<gelu>::make},
    };
    return makers.at(name)();
}

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lrlab {

HWY_EXPORT(newActivation);

LayerPtr makeActivation(const std::string& name) { return HWY_DYNAMIC_DISPATCH(newActivation)(name); }

} // namespace lrlab
#endif
