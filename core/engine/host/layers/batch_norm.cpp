#include "core/engine/host/layers/layer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/engine/host/layers/batch_norm.cpp"
#include <hwy/foreach_target.h>

#include "core/engine/host/layers/batch_statistics-inl.h"
#include "core/engine/host/layers/windows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace lrlab::HWY_NAMESPACE {
namespace {

class BatchNorm final : public Layer {
public:
    explicit BatchNorm(BatchStatistics statistics) : statistics_(std::move(statistics)) {}

    bool trains() const override { return statistics_.trains(); }

    Matrix forward(Matrix input, const Turn& turn) override {
        input_ = input;
        statistics_.forward(input, turn);
        const Matrix output = output_.like(input);
        forEachStrip(input, turn, [&](const Share rows, std::int64_t c, auto part) HWY_ATTR {
            const ColumnNorms norms = statistics_.at(c);
            const Matrix from = input;
            float* const to = output.data;
            for (std::int64_t i = rows.first * from.columns + c; i < rows.end * from.columns;
                 i += from.columns) {
                part.put(to + i, norms.output(load(from.data + i)));
            }
        });
        return output;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool) override {
        statistics_.backward(input_, gradient, turn);
        forEachStrip(gradient, turn, [&](const Share rows, std::int64_t c, auto part) HWY_ATTR {
            const ColumnNorms norms = statistics_.at(c);
            const Matrix from = input_;
            float* const to = gradient.data;
            for (std::int64_t i = rows.first * from.columns + c; i < rows.end * from.columns;
                 i += from.columns) {
                part.put(to + i, norms.gradient(load(from.data + i), load(to + i)));
            }
        });
        return gradient;
    }

private:
    BatchStatistics statistics_;
    Matrix input_;
    Buffer output_;
};

/// A norm keeps the order of a channel's values or turns it round, so only each window's winner needs it.
class PooledBatchNorm final : public Layer {
public:
    PooledBatchNorm(BatchStatistics statistics, ImageSize size)
        : statistics_(std::move(statistics)), size_(size) {}

    bool trains() const override { return statistics_.trains(); }

    Matrix forward(Matrix input, const Turn& turn) override {
        input_ = input;
        statistics_.forward(input, turn);
        const Matrix output = output_.shaped(input.rows / Window::size, input.columns);
        forEachWindow(input, size_, turn,
                      [this, to = output.data, values = winningValues_.like(output).data,
                       pixels = winningPixels_.like(output).data](const Window& window, auto part) HWY_ATTR {
                          const ColumnNorms norms = statistics_.at(window.channel);
                          const Winner winner = winnerOf(window, norms.scale);
                          part.put(to + window.pooled, norms.output(winner.value));
                          part.put(values + window.pooled, winner.value);
                          part.put(pixels + window.pooled, winner.pixel);
                      });
        return output;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool) override {
        statistics_.backward(winningValues_.like(gradient), gradient, turn);
        forEachWindow(input_, size_, turn,
                      [this, from = gradient.data, pixels = winningPixels_.like(gradient).data](
                          const Window& window, auto part) HWY_ATTR {
                          const ColumnNorms norms = statistics_.at(window.channel);
                          const Pack passed = load(from + window.pooled);
                          const Pack winner = load(pixels + window.pooled);
#pragma GCC unroll 4
                          for (int pixel = 0; pixel < Window::size; ++pixel) {
                              float* const place = window.pixels[pixel];
                              part.put(place, norms.gradient(load(place), ifItWon(pixel, winner, passed)));
                          }
                      });
        return input_;
    }

private:
    BatchStatistics statistics_;
    ImageSize size_;
    Matrix input_;
    Buffer output_;
    Buffer winningValues_;
    Buffer winningPixels_;
};

} // namespace

LayerPtr newBatchNorm(const Affine& parameters, const RunningStatistics& running, bool training,
                      std::optional<ImageSize> pooled) {
    BatchStatistics statistics(parameters, running, training);
    if (pooled) {
        return std::make_unique<PooledBatchNorm>(std::move(statistics), *pooled);
    }
    return std::make_unique<BatchNorm>(std::move(statistics));
}

} // namespace lrlab::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lrlab {

HWY_EXPORT(newBatchNorm);

LayerPtr makeBatchNorm(const Affine& parameters, const RunningStatistics& running, bool training,
                       std::optional<ImageSize> pooled) {
    return HWY_DYNAMIC_DISPATCH(newBatchNorm)(parameters, running, training, pooled);
}

} // namespace lrlab
#endif
