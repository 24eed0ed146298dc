#include "core/engine/host/layers/layer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/host/layers/dropout_layer.cpp"
#include <hwy/foreach_target.h>

#include "core/engine/host/layers/packs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {
namespace {

/// It keeps no mask, since the backward pass can draw the same again.
class DropoutLayer final : public Layer {
public:
    explicit DropoutLayer(const DropoutSite& site) : site_(site) {}

    Matrix forward(Matrix input, const Turn& turn) override {
        forEachPackOf(input, turn.threads,
                      [values = input.data, mask = site_.maskOf(turn.key, turn.part),
                       first = input.size() / turn.examples * turn.firstExample](std::int64_t i)
                          HWY_ATTR { store(values + i, masked(load(values + i), mask, first + i)); });
        return input;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool) override { return forward(gradient, turn); }

private:
    DropoutSite site_;
};

} // namespace

LayerPtr newDropout(const DropoutSite& site) { return std::make_unique<DropoutLayer>(site); }

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lrlab {

HWY_EXPORT(newDropout);

LayerPtr makeDropout(const DropoutSite& site) { return HWY_DYNAMIC_DISPATCH(newDropout)(site); }

} // namespace lrlab
#endif
