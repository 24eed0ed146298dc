#pragma once

#include "core/engine/host/image_loops.h"
#include "core/engine/host/parameter.h"
#include "core/engine/model_state.h"

namespace lrlab {

/// A convolution, batch norm, ReLU and pooling, forward and backward, for batches of one size. It takes one
/// image at a time from its patches to its pooled values, so that all between them stays in the cache.
/// oneDNN's convolution would allocate, and would not leave its result there.
class ConvBlock {
public:
    /// `input.channels` may be more than the kernel has; the rest are zeros.
    ConvBlock(const ConvTensors& tensors, ImageSize input, std::int64_t batchRows, int threads,
              bool training);

    /// Where an image's first pixel goes, inside a border of zeros.
    float* input(std::int64_t image) const;
    std::int64_t inputRowStride() const { return in_.bordered().rowValues(); }
    /// With its channels filled up to whole packs.
    ImageSize outputSize() const { return out_.halved(); }
    std::int64_t channels() const { return kernel_.values.rows; }
    bool trains() const { return kernel_.trains() || gain_.trains() || bias_.trains(); }

    void forward();
    void writeOutput(std::int64_t image, float* output, std::int64_t rowStride) const;

    /// To be filled before `backward`.
    float* outputGradient(std::int64_t image) const { return pooledGradient_.row(image); }
    /// Sets the gradients of the parameters that train, or adds to them, and hands `below` its gradient.
    void backward(bool adds, const ConvBlock* below);

private:
    struct Workspace {
        Matrix patches;
        Matrix image;
        Matrix kernelGradient;
    };
    /// The rows of `perChannel_`.
    enum Row : std::uint8_t { Sign, Mean, InverseDeviation, Scale, Bias, Offset, Slope, RowCount };

    template <class Work> void forEachImage(const Work& work);
    template <class Work> void forEachKernelValue(const Work& work) const;
    Normalising normalising() const;
    /// The batch's mean and variance, which also move the running ones.
    std::pair<double, double> measure(std::int64_t channel) const;
    void backThroughStatistics(bool adds);

    HostParameter kernel_;
    HostParameter gain_;
    HostParameter bias_;
    ConvTensors tensors_;
    ImageSize in_;
    ImageSize out_;
    bool training_;
    /// A row for each value of a patch, and the same transposed.
    Matrix kernelByPatch_;
    Matrix kernelByChannel_;
    Matrix perChannel_;
    /// These have a row for each image.
    Matrix inputs_;
    Matrix convolved_;
    Matrix pooled_;
    Matrix pooledGradient_;
    Matrix sums_;
    /// One for each thread.
    std::vector<Workspace> workspaces_;
};

} // namespace lrlab
