#include "core/engine/host/layers/layer.h"
#include "core/engine/host/layers/product.h"

namespace lrlab {
namespace {

constexpr std::int64_t side = 3;
constexpr std::int64_t taps = side * side;

/// One image for each thread, inside a border of zeros. There a line of a pixel's neighbours lies in one
/// piece, so products read it in place.
class BorderedImages {
public:
    BorderedImages(ImageSize size, std::int64_t channels) : size_(size), channels_(channels) {}

    std::int64_t lineStride() const { return (size_.width + 2) * channels_; }
    void prepare(int threads) { images_ = values_.shaped(threads, (size_.height + 2) * lineStride()); }

    /// Copies one of the batch's images in, and returns its border's corner.
    const float* fill(int thread, const Matrix& batch, std::int64_t image) const {
        for (std::int64_t y = 0; y < size_.height; ++y) {
            std::copy_n(batch.row(image * size_.pixels() + y * size_.width), size_.width * channels_,
                        images_.row(thread) + (y + 1) * lineStride() + channels_);
        }
        return images_.row(thread);
    }

    /// `kernel` has a row for each channel of each tap.
    void convolve(int thread, const Matrix& kernel, const float* bias, float* out) const {
        multiply({.rows = size_.width,
                  .columns = kernel.columns,
                  .depth = side * channels_,
                  .left = {images_.row(thread), channels_},
                  .right = factorOf(kernel),
                  .out = out,
                  .outStride = kernel.columns,
                  .start = {bias, 0},
                  .terms = {side, lineStride(), side * channels_ * kernel.columns},
                  .blocks = {size_.height, lineStride(), size_.width * kernel.columns}});
    }

private:
    ImageSize size_;
    std::int64_t channels_;
    Buffer values_;
    Matrix images_;
};

class Convolution final : public Layer {
public:
    Convolution(const Affine& parameters, ImageSize size)
        : parameters_(parameters), size_(size), inputs_(parameters.weight.columns / taps),
          outputs_(parameters.weight.rows), borderedInputs_(size, inputs_),
          borderedGradients_(size, outputs_) {}

    bool trains() const override { return parameters_.trains(); }

    Matrix forward(Matrix input, const Turn& turn) override {
        input_ = input;
        const Matrix kernel = kernel_.shaped(taps * inputs_, outputs_);
        forEachKernelValue([&](std::int64_t place, std::int64_t tap, std::int64_t in, std::int64_t out) {
            kernel.row(tap * inputs_ + in)[out] = parameters_.weight.data[place];
        });
        const Matrix output = output_.shaped(input.rows, outputs_);
        borderedInputs_.prepare(turn.threads);
        forEachImage(turn, [&](std::int64_t image, const Share& share) {
            borderedInputs_.fill(share.index, input, image);
            borderedInputs_.convolve(share.index, kernel, parameters_.bias.data,
                                     output.row(image * size_.pixels()));
        });
        return output;
    }

    Matrix backward(Matrix gradient, const Turn& turn, bool toInput) override {
        if (parameters_.bias.gradient) {
            sumRows(gradient, parameters_.bias.gradient, turn.adds());
        }
        // The input's gradient is a convolution too, by the kernel turned round.
        const Matrix turned = kernel_.shaped(taps * outputs_, inputs_);
        if (toInput) {
            forEachKernelValue([&](std::int64_t place, std::int64_t tap, std::int64_t in, std::int64_t out) {
                turned.row((taps - 1 - tap) * outputs_ + out)[in] = parameters_.weight.data[place];
            });
            borderedGradients_.prepare(turn.threads);
        }
        const Matrix sums = kernelSums_.shaped(turn.threads, taps * inputs_ * outputs_);
        std::fill_n(sums.data, sums.size(), 0.0F);
        forEachImage(turn, [&](std::int64_t image, const Share& share) {
            if (parameters_.weight.gradient) {
                addKernelGradient(borderedInputs_.fill(share.index, input_, image),
                                  gradient.row(image * size_.pixels()), sums.row(share.index));
            }
            if (toInput) {
                borderedGradients_.fill(share.index, gradient, image);
                borderedGradients_.convolve(share.index, turned, nullptr, input_.row(image * size_.pixels()));
            }
        });
        forEachKernelValue([&](std::int64_t place, std::int64_t tap, std::int64_t in, std::int64_t out) {
            double sum = 0;
            for (std::int64_t row = 0; row < sums.rows; ++row) {
                sum += sums.row(row)[(tap * inputs_ + in) * outputs_ + out];
            }
            parameters_.weight.tally(place, sum, turn);
        });
        return input_;
    }

private:
    template <class Work> static void forEachImage(const Turn& turn, const Work& work) {
        inShares(turn.threads, turn.examples, [&](const Share& share) {
            for (std::int64_t image = share.first; image < share.end; ++image) {
                work(image, share);
            }
        });
    }

    /// `work` gets a value's place in PyTorch's kernel, its tap and its two channels.
    template <class Work> void forEachKernelValue(const Work& work) const {
        for (std::int64_t out = 0, place = 0; out < outputs_; ++out) {
            for (std::int64_t in = 0; in < inputs_; ++in) {
                for (std::int64_t tap = 0; tap < taps; ++tap) {
                    work(place++, tap, in, out);
                }
            }
        }
    }

    void addKernelGradient(const float* bordered, const float* gradient, float* sums) const {
        const std::int64_t line = borderedInputs_.lineStride();
        multiply({.rows = side * inputs_,
                  .columns = outputs_,
                  .depth = size_.width,
                  .left = {bordered, 1, inputs_},
                  .right = {gradient, outputs_},
                  .out = sums,
                  .outStride = outputs_,
                  .start = {sums, outputs_},
                  .terms = {size_.height, line, size_.width * outputs_},
                  .blocks = {side, line, side * inputs_ * outputs_}});
    }

    Affine parameters_;
    ImageSize size_;
    /// Channels.
    std::int64_t inputs_;
    std::int64_t outputs_;
    BorderedImages borderedInputs_;
    BorderedImages borderedGradients_;
    Matrix input_;
    Buffer output_;
    Buffer kernel_;
    /// Of the kernel's gradient, for each thread.
    Buffer kernelSums_;
};

} // namespace

LayerPtr makeConvolution(const Affine& parameters, ImageSize size) {
    return std::make_unique<Convolution>(parameters, size);
}

} // namespace lrlab
