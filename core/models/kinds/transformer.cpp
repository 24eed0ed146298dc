// Embeddings of bytes and places, PyTorch's TransformerEncoderLayers under a causal mask, and a linear head.
#include "core/base/input_error.h"
#include "core/models/kinds/layers.h"

#include <cmath>

namespace lrlab {
namespace transformer_model {

constexpr std::int64_t feedForwardRatio = 4;

void addLayer(ModelLayout& layout, const std::string& name, std::int64_t width) {
    const auto inputs = static_cast<double>(width);
    // Xavier's bound, which MultiheadAttention takes over the three projections as one matrix.
    const double xavier = std::sqrt(6 / (inputs + 3 * inputs));
    layout.parameters.push_back({name + ".self_attn.in_proj_weight", {3 * width, width}, 0, xavier});
    layout.parameters.push_back({name + ".self_attn.in_proj_bias", {3 * width}});
    layout.parameters.push_back(
        {name + ".self_attn.out_proj.weight", {width, width}, 0, initialSpread(inputs)});
    layout.parameters.push_back({name + ".self_attn.out_proj.bias", {width}});
    addLinear(layout, name + ".linear1", inputs, feedForwardRatio * width);
    addLinear(layout, name + ".linear2", feedForwardRatio * inputs, width);
    addNorm(layout, "layer", name + ".norm1", width);
    addNorm(layout, "layer", name + ".norm2", width);
}

double activationsOfPlace(const Spec& spec, const DataInfo& data) {
    const double width = spec.number("width");
    const double scores = spec.number("heads") * static_cast<double>(data.input.front());
    const double widened = feedForwardRatio * width;
    // Queries, keys and values, and their mix, are each held in two orders; two norms, two projections and
    // two sums.
    const double layer =
        14 * width + 2 * (scores + widened) + keptByDropout(spec) * (scores + widened + 2 * width);
    return 3 * width + spec.number("depth") * layer + 3 * static_cast<double>(data.classes);
}

ModelLayout layOut(const Spec& spec, const DataInfo& data) {
    if (data.targets != Targets::NextBytes) {
        throw InputError("kind",
                         cat("a transformer needs a text, and this data is ",
                             data.input.size() == 3 ? "images; use a cnn or an mlp" : "a table; use an mlp"));
    }
    const std::int64_t width = spec.whole("width");
    const std::int64_t context = data.input.front();
    ModelLayout layout;
    layout.parameters.push_back({"bytes.weight", {data.classes, width}, 0, 1, true});
    layout.parameters.push_back({"places.weight", {context, width}, 0, 1, true});
    for (std::int64_t i = 0; i < spec.whole("depth"); ++i) {
        addLayer(layout, cat("layers.", i), width);
    }
    addNorm(layout, spec.flag("norm_first") ? "layer" : "none", "norm", width);
    addLinear(layout, "head", static_cast<double>(width), data.classes);
    layout.activations = static_cast<double>(context) * activationsOfPlace(spec, data);
    return layout;
}

void check(const Spec& spec) {
    if (spec.whole("width") % spec.whole("heads") != 0) {
        throw InputError("width", cat("expected a multiple of the ", counted(spec.whole("heads"), "head"),
                                      ", got ", spec.whole("width")));
    }
}

Field sizeField(const char* name, const char* label, const char* help, double fallback, double most) {
    return {.name = name,
            .label = label,
            .help = help,
            .type = FieldType::Whole,
            .fallback = fallback,
            .bounds = Bounds::between(1, most)};
}

} // namespace transformer_model

const ModelKind& transformerKind() {
    using namespace transformer_model;
    static const ModelKind kind{
        {.name = "transformer",
         .label = "Transformer",
         .help = "A small causal model that predicts each next byte of a text.",
         .fields =
             {sizeField("width", "Width", "The values that stand for each byte, a multiple of the heads.", 64,
                        1e6),
              sizeField("depth", "Depth", "The layers, each of attention and a feed-forward part.", 2,
                        mostLayers),
              sizeField("heads", "Heads", "The heads of attention, which share the width.", 4, 1e6),
              activationField("gelu"),
              dropoutField("The share of each layer's attention and values that a training step sets to 0."),
              {.name = "norm_first",
               .label = "Pre-norm",
               .help = "Normalises before each part of a layer, and not after its sum as post-norm does.",
               .type = FieldType::Flag,
               .fallback = true},
              weightsField()},
         .check = check},
        true,
        layOut};
    return kind;
}

} // namespace lrlab
