#include "core/base/input_error.h"
#include "core/models/kinds/layers.h"

namespace lrlab {
namespace cnn_model {

ModelLayout layOut(const Spec& spec, const DataInfo& data) {
    refuseText(spec, data);
    if (data.input.size() != 3) {
        throw InputError("kind", "a cnn needs images, and this data is a table; use an mlp");
    }
    ModelLayout layout;
    Shape image = data.input;
    const Numbers& widths = spec.numbers("channels");
    const std::string& norm = spec.text("norm");
    for (std::size_t i = 0; i < widths.size(); ++i) {
        if (image[1] < 2 || image[2] < 2) {
            throw InputError("channels",
                             cat("expected at most ", i, " layers, since each halves the ", data.input[1],
                                 " × ", data.input[2], " image, got ", widths.size()));
        }
        const auto width = static_cast<std::int64_t>(widths[i]);
        const double spread = initialSpread(9 * static_cast<double>(image[0]));
        layout.parameters.push_back({cat("conv", i + 1, ".weight"), {width, image[0], 3, 3}, 0, spread});
        if (norm == "none") {
            layout.parameters.push_back({cat("conv", i + 1, ".bias"), {width}, 0, spread});
        }
        addNorm(layout, norm, normName(norm, i + 1), width);
        layout.activations += 4 * TensorInfo{"", {width, image[1], image[2]}}.size();
        image = {width, image[1] / 2, image[2] / 2};
    }
    const double features = valueCount(image);
    layout.activations += keptByDropout(spec) * features;
    addDenseLayers(layout, spec, "none", features, data.classes);
    return layout;
}

} // namespace cnn_model

const ModelKind& cnnKind() {
    using namespace cnn_model;
    static const ModelKind kind{
        {.name = "cnn",
         .label = "CNN",
         .help = "Blocks of convolution, norm, activation and pooling, then dense layers.",
         .fields = {widthsField("channels", "Channels", "The channels of each block, such as 16, 32.",
                                {16, 32}),
                    hiddenField({128}), activationField("relu"),
                    dropoutField("The share of each dense layer's inputs that a training step sets to 0."),
                    normField("batch",
                              "Normalises each convolution's output: over the batch, or for each image."),
                    weightsField(), newHeadField()}},
        true,
        layOut};
    return kind;
}

} // namespace lrlab
