#pragma once

#include "core/engine/host/layers/matrix.h"
#include "core/engine/host/threads.h"
#include "core/engine/networks/dropout_mask.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

// A network on the CPU is a chain of layers, each with its forward and its backward pass. Values have a row
// for each example, pixel or place of a text, and a column for each feature.
namespace lrlab {

/// Some examples of a batch, on their way through the layers and back.
struct Turn {
    std::int64_t examples = 0;
    /// Where they lie in their step: in which of its batches, and from which example of that on.
    std::int64_t part = 0;
    std::int64_t firstExample = 0;
    DropoutKey key{};
    int threads = 1;

    /// The first turn of a step sets the parameters' gradients, and the others add to them.
    bool adds() const { return part > 0 || firstExample > 0; }
};

class Layer {
public:
    virtual ~Layer() = default;

    /// It may keep `input` for `backward`, or write its result there. Its result is the next layer's to
    /// overwrite.
    virtual Matrix forward(Matrix input, const Turn& turn) = 0;
    /// Takes the loss's gradient by the result, which it may overwrite, and with `toInput` returns that by
    /// the input.
    virtual Matrix backward(Matrix gradient, const Turn& turn, bool toInput) = 0;
    virtual bool trains() const { return false; }
};

using LayerPtr = std::unique_ptr<Layer>;
using Layers = std::vector<LayerPtr>;

/// A parameter in the model's flat buffers, with its first dimension as the rows.
struct Weights : Matrix {
    /// Null while it is frozen, so that its gradient stays zeros, as under autograd.
    float* gradient = nullptr;

    void tally(std::int64_t index, double value, const Turn& turn) const {
        if (gradient) {
            gradient[index] = static_cast<float>(turn.adds() ? gradient[index] + value : value);
        }
    }
};

struct Affine {
    Weights weight;
    /// It may have no data.
    Weights bias;

    bool trains() const { return weight.gradient || bias.gradient; }
};

struct RunningStatistics {
    float* mean = nullptr;
    float* variance = nullptr;
    std::int64_t* batchesSeen = nullptr;
};

struct ImageSize {
    std::int64_t height = 0;
    std::int64_t width = 0;

    std::int64_t pixels() const { return height * width; }
    bool isEven() const { return height % 2 == 0 && width % 2 == 0; }
    ImageSize halved() const { return {height / 2, width / 2}; }
};

LayerPtr makeChain(Layers layers);
/// Adds the input to what `branch` makes of it. The branch's first layer must leave that input as it is.
LayerPtr makeResidual(LayerPtr branch);
/// Transposes each example's values, which come as `rows` rows, and gives them in rows of `columnsOut`.
LayerPtr makeTransposition(std::int64_t rows, std::int64_t columnsOut);

LayerPtr makeDense(const Affine& parameters);
/// 3 × 3, over a border of zeros.
LayerPtr makeConvolution(const Affine& parameters, ImageSize size);
/// The largest of each 2 × 2 pixels.
LayerPtr makePooling(ImageSize size);
/// Its input has one column, of bytes.
LayerPtr makeEmbedding(const Weights& bytes, const Weights& places);
/// Causal. Each row of its input has the queries, the keys and the values of all heads.
LayerPtr makeAttention(std::int64_t heads, const DropoutSite& dropout);

/// `name` is a choice of a model's `activation`.
LayerPtr makeActivation(const std::string& name);
LayerPtr makeDropout(const DropoutSite& site);
/// Each column over all rows. Without `training` it uses the running statistics. Given the even size of
/// images, it pools them too, in half of the passes that two layers would take.
LayerPtr makeBatchNorm(const Affine& parameters, const RunningStatistics& running, bool training,
                       std::optional<ImageSize> pooled = {});
/// Each `span` rows together: one for PyTorch's `LayerNorm`, or an image's for its `GroupNorm` of one group.
LayerPtr makeLayerNorm(const Affine& parameters, std::int64_t span);

} // namespace lrlab
