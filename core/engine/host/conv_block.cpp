#include "core/engine/host/conv_block.h"

#include "core/engine/host/threads.h"
#include "core/engine/host/vector_loop.h"

#include <algorithm>
#include <cmath>

namespace lrlab {

ConvBlock::ConvBlock(const ConvTensors& tensors, ImageSize input, std::int64_t batchRows, int threads,
                     bool training)
    : kernel_(tensors.kernel), gain_(tensors.gain), bias_(tensors.bias), tensors_(tensors), in_(input),
      out_{input.height, input.width, wholePacks(channels())}, training_(training),
      kernelByPatch_(9 * in_.channels, out_.channels), perChannel_(RowCount, out_.channels),
      inputs_(batchRows, in_.bordered().values() + packWidth), pooled_(batchRows, outputSize().values()) {
    if (training) {
        kernelByChannel_ = Matrix(kernelByPatch_.columns, kernelByPatch_.rows);
        convolved_ = Matrix(batchRows, out_.values());
        pooledGradient_ = Matrix(batchRows, pooled_.columns);
        sums_ = Matrix(batchRows, 2 * out_.channels);
    }
    for (std::int64_t i = 0; i < std::min<std::int64_t>(threads, batchRows); ++i) {
        // With a row to spare, for unfolding to overrun into.
        const Matrix patches(in_.pixels() + 1, kernelByPatch_.rows);
        workspaces_.push_back({Matrix(patches.tensor.narrow(0, 0, in_.pixels())),
                               Matrix(out_.pixels(), out_.channels),
                               Matrix(kernelByPatch_.columns, kernelByPatch_.rows)});
    }
}

float* ConvBlock::input(std::int64_t image) const {
    return inputs_.row(image) + inputRowStride() + in_.channels;
}

/// Each thread takes a fixed share in order, so that sums repeat. `work` is told of a share's first image.
template <class Work> void ConvBlock::forEachImage(const Work& work) {
    const std::int64_t shares = std::ssize(workspaces_);
    onThreads(static_cast<int>(shares), [&](int share) {
        const std::int64_t first = inputs_.rows * share / shares;
        for (std::int64_t image = first; image < inputs_.rows * (share + 1) / shares; ++image) {
            work(image, workspaces_[share], image == first);
        }
    });
}

/// `work` gets a value's channel, its place in PyTorch's kernel and its place in a patch.
template <class Work> void ConvBlock::forEachKernelValue(const Work& work) const {
    for (std::int64_t channel = 0; channel < channels(); ++channel) {
        for (std::int64_t i = 0; i < kernel_.values.columns; ++i) {
            work(channel, channel * kernel_.values.columns + i, i % 9 * in_.channels + i / 9);
        }
    }
}

Normalising ConvBlock::normalising() const {
    return {perChannel_.row(Mean), perChannel_.row(Scale), perChannel_.row(Bias)};
}

void ConvBlock::forward() {
    forEachKernelValue([&](std::int64_t channel, std::int64_t place, std::int64_t inPatch) {
        kernelByPatch_.row(inPatch)[channel] = kernel_.values.data[place];
    });
    std::transform(gain_.values.data, gain_.values.data + channels(), perChannel_.row(Sign),
                   [](float gain) { return gain == 0 ? 0 : std::copysign(1.0F, gain); });
    forEachImage([&](std::int64_t image, Workspace& space, bool) {
        unfoldPatches(inputs_.row(image), in_, space.patches.data);
        multiply(space.image, space.patches.tensor, kernelByPatch_.tensor);
        pool(space.image.data, out_, perChannel_.row(Sign), pooled_.row(image));
        if (training_) {
            measureChannels(space.image.data, out_, sums_.row(image));
            std::copy_n(space.image.data, out_.values(), convolved_.row(image));
        }
    });
    for (std::int64_t c = 0; c < channels(); ++c) {
        const auto [mean, variance] =
            training_ ? measure(c)
                      : std::pair<double, double>(tensors_.runningMean.const_data_ptr<float>()[c],
                                                  tensors_.runningVariance.const_data_ptr<float>()[c]);
        const double inverseDeviation = 1 / std::sqrt(variance + ConvTensors::eps);
        perChannel_.row(Mean)[c] = static_cast<float>(mean);
        perChannel_.row(InverseDeviation)[c] = static_cast<float>(inverseDeviation);
        perChannel_.row(Scale)[c] = static_cast<float>(inverseDeviation * gain_.values.data[c]);
        perChannel_.row(Bias)[c] = bias_.values.data[c];
    }
    *tensors_.batchesSeen.data_ptr<std::int64_t>() += training_ ? 1 : 0;
}

std::pair<double, double> ConvBlock::measure(std::int64_t channel) const {
    const auto pixels = static_cast<double>(out_.pixels());
    const auto images = static_cast<double>(sums_.rows);
    double mean = 0;
    for (std::int64_t image = 0; image < sums_.rows; ++image) {
        mean += sums_.row(image)[channel];
    }
    mean /= images;
    double squares = 0;
    for (std::int64_t image = 0; image < sums_.rows; ++image) {
        const double offset = sums_.row(image)[channel] - mean;
        squares += sums_.row(image)[out_.channels + channel] + pixels * offset * offset;
    }
    squares = std::max(squares, 0.0);
    const auto follow = [channel](const at::Tensor& running, double value) {
        float& kept = running.data_ptr<float>()[channel];
        kept = static_cast<float>(kept + ConvTensors::momentum * (value - kept));
    };
    follow(tensors_.runningMean, mean);
    follow(tensors_.runningVariance, squares / (images * pixels - 1));
    return {mean, squares / (images * pixels)};
}

void ConvBlock::writeOutput(std::int64_t image, float* output, std::int64_t rowStride) const {
    activate(pooled_.row(image), outputSize(), normalising(), output, rowStride);
}

void ConvBlock::backThroughStatistics(bool adds) {
    forEachImage([&](std::int64_t image, Workspace&, bool) {
        backThroughActivation(pooled_.row(image), outputSize(), normalising(), outputGradient(image),
                              sums_.row(image));
    });
    const auto count = static_cast<double>(sums_.rows * out_.pixels());
    for (std::int64_t c = 0; c < channels(); ++c) {
        const double inverseDeviation = perChannel_.row(InverseDeviation)[c];
        const double scale = perChannel_.row(Scale)[c];
        double ofBias = 0;
        double ofGain = 0;
        for (std::int64_t image = 0; image < sums_.rows; ++image) {
            ofBias += sums_.row(image)[c];
            ofGain += sums_.row(image)[out_.channels + c] * inverseDeviation;
        }
        if (bias_.trains()) {
            tally(bias_.gradient.data[c], ofBias, adds);
        }
        if (gain_.trains()) {
            tally(gain_.gradient.data[c], ofGain, adds);
        }
        perChannel_.row(Offset)[c] = static_cast<float>(-scale * ofBias / count);
        perChannel_.row(Slope)[c] = static_cast<float>(-scale * inverseDeviation * ofGain / count);
    }
}

void ConvBlock::backward(bool adds, const ConvBlock* below) {
    backThroughStatistics(adds);
    const bool kernelTrains = kernel_.trains();
    if (!kernelTrains && !below) {
        return;
    }
    transpose(kernelByPatch_, kernelByChannel_);
    forEachImage([&](std::int64_t image, Workspace& space, bool first) {
        backThroughNormalising(convolved_.row(image), out_, pooled_.row(image), outputGradient(image),
                               normalising(), perChannel_.row(Offset), perChannel_.row(Slope),
                               space.image.data);
        if (kernelTrains) {
            unfoldPatches(inputs_.row(image), in_, space.patches.data);
            multiply(space.kernelGradient, space.image.transposed, space.patches.tensor, !first);
        }
        if (below) {
            multiply(space.patches, space.image.tensor, kernelByChannel_.tensor);
            foldPatches(space.patches.data, in_, below->outputGradient(image));
        }
    });
    if (kernelTrains) {
        forEachKernelValue([&](std::int64_t channel, std::int64_t place, std::int64_t inPatch) {
            double sum = 0;
            for (const Workspace& space : workspaces_) {
                sum += space.kernelGradient.row(channel)[inPatch];
            }
            tally(kernel_.gradient.data[place], sum, adds);
        });
    }
}

} // namespace lrlab
