#include "core/engine/host/layers/layer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/host/layers/pooling.cpp"
#include <hwy/foreach_target.h>

#include "core/engine/host/layers/windows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {
namespace {

class Pooling final : public Layer {
public:
    explicit Pooling(ImageSize size) : size_(size) {}

    Matrix forward(Matrix input, const Turn& turn) override {
        input_ = input;
        const Matrix output = output_.shaped(turn.examples * size_.halved().pixels(), input.columns);
        forEachWindow(input, size_, turn,
                      [to = output.data, winners = winners_.like(output).data](const Window& window,
                                                                               auto part) HWY_ATTR {
                          const Winner winner = winnerOf(window, all(1));
                          part.put(to + window.pooled, winner.value);
                          part.put(winners + window.pooled, winner.pixel);
                      });
        return output;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool) override {
        if (!size_.isEven()) {
            // Its last row or column is in no window.
            std::fill_n(input_.data, input_.size(), 0.0F);
        }
        forEachWindow(input_, size_, turn,
                      [from = gradient.data, winners = winners_.like(gradient).data](const Window& window,
                                                                                     auto part) HWY_ATTR {
                          const Pack passed = load(from + window.pooled);
                          const Pack winner = load(winners + window.pooled);
#pragma GCC unroll 4
                          for (int pixel = 0; pixel < Window::size; ++pixel) {
                              part.put(window.pixels[pixel], ifItWon(pixel, winner, passed));
                          }
                      });
        return input_;
    }

private:
    ImageSize size_;
    Matrix input_;
    Buffer output_;
    /// Which of its window's pixels each value of the output is.
    Buffer winners_;
};

} // namespace

LayerPtr newPooling(ImageSize size) { return std::make_unique<Pooling>(size); }

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lrlab {

HWY_EXPORT(newPooling);

LayerPtr makePooling(ImageSize size) { return HWY_DYNAMIC_DISPATCH(newPooling)(size); }

} // namespace lrlab
#endif
