#include "core/engine/host/layers/layer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/host/layers/pooling.cpp"
#include <hwy/foreach_target.h>

#include "core/engine/host/layers/packs-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {
namespace {

class Pooling final : public Layer {
public:
    explicit Pooling(ImageSize size) : size_(size) {}

    Matrix forward(Matrix input, const Turn& turn) override {
        input_ = input;
        const Matrix output = output_.shaped(turn.examples * size_.halved().pixels(), input.columns);
        forEachWindow(turn, [to = output.data, winners = winners_.like(output).data](
                                const Window& window, std::int64_t i, auto part) HWY_ATTR {
            Pack best = load(window[0]);
            Pack winner = all(0);
#pragma GCC unroll 3
            for (std::size_t place = 1; place < window.size(); ++place) {
                // The first of equal values wins, as in PyTorch.
                const Pack value = load(window[place]);
                winner = hn::IfThenElse(value > best, all(static_cast<float>(place)), winner);
                best = hn::IfThenElse(value > best, value, best);
            }
            part.put(to + i, best);
            part.put(winners + i, winner);
        });
        return output;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool) override {
        if (size_.height % 2 != 0 || size_.width % 2 != 0) {
            // Its last row or column is in no window.
            std::fill_n(input_.data, input_.size(), 0.0F);
        }
        forEachWindow(turn, [from = gradient.data, winners = winners_.like(gradient).data](
                                const Window& window, std::int64_t i, auto part) HWY_ATTR {
            const Pack passed = load(from + i);
            const Pack winner = load(winners + i);
#pragma GCC unroll 4
            for (std::size_t place = 0; place < window.size(); ++place) {
                part.put(window[place], hn::IfThenElseZero(winner == all(static_cast<float>(place)), passed));
            }
        });
        return input_;
    }

private:
    using Window = std::array<float*, 4>;

    /// Calls `work(window, index in the output, part)` for each pack of channels in each window.
    template <class Work> void forEachWindow(const Turn& turn, const Work& work) const {
        inShares(turn.threads, turn.examples, [&](const Share images) HWY_ATTR {
            // Copies, which the compiler knows that no store changes.
            const Work own = work;
            const ImageSize size = size_;
            const Matrix input = input_;
            const std::int64_t below = size.width * input.columns;
            std::int64_t next = images.first * size.halved().pixels() * input.columns;
            for (std::int64_t image = images.first; image < images.end; ++image) {
                for (std::int64_t y = 0; y + 1 < size.height; y += 2) {
                    for (std::int64_t x = 0; x + 1 < size.width; x += 2, next += input.columns) {
                        float* const pixel = input.row(image * size.pixels() + y * size.width + x);
                        forEachPack(input.columns, [&](std::int64_t c, auto part) HWY_ATTR {
                            float* const corner = pixel + c;
                            own(Window{corner, corner + input.columns, corner + below,
                                       corner + below + input.columns},
                                next + c, part);
                        });
                    }
                }
            }
        });
    }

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
