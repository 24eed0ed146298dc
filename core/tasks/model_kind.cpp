#include "core/tasks/model_kind.h"

#include "core/base/input_error.h"
#include "core/tasks/surface.h"

#include <cmath>
#include <functional>
#include <numeric>

namespace lrlab {

const ModelKind& scriptKind();

namespace {

constexpr std::size_t mostLayers = 1000;

double product(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), 1.0,
                           [](double size, std::int64_t side) { return size * static_cast<double>(side); });
}

/// PyTorch's default for linear and convolution layers.
double initialSpread(double fanIn) { return 1 / std::sqrt(fanIn); }

void addDenseLayers(ModelLayout& layout, double inputs, Numbers widths, std::int64_t classes) {
    widths.push_back(static_cast<double>(classes));
    for (std::size_t i = 0; i < widths.size(); ++i) {
        const auto outputs = static_cast<std::int64_t>(widths[i]);
        const std::string layer = cat("fc", i + 1);
        const double spread = initialSpread(inputs);
        layout.parameters.push_back(
            {layer + ".weight", {outputs, static_cast<std::int64_t>(inputs)}, 0, spread});
        layout.parameters.push_back({layer + ".bias", {outputs}, 0, spread});
        layout.activations += 2 * widths[i];
        inputs = widths[i];
    }
}

ModelLayout mlpLayout(const Spec& spec, const DataInfo& data) {
    ModelLayout layout;
    addDenseLayers(layout, product(data.input), spec.numbers("hidden"), data.classes);
    return layout;
}

ModelLayout cnnLayout(const Spec& spec, const DataInfo& data) {
    if (data.input.size() != 3) {
        throw InputError("kind", "a cnn needs images, and this data is a table; use an mlp");
    }
    ModelLayout layout;
    Shape image = data.input;
    const Numbers& widths = spec.numbers("channels");
    for (std::size_t i = 0; i < widths.size(); ++i) {
        if (image[1] < 2 || image[2] < 2) {
            throw InputError("channels",
                             cat("expected at most ", i, " layers, since each halves the ", data.input[1],
                                 " × ", data.input[2], " image, got ", widths.size()));
        }
        const auto width = static_cast<std::int64_t>(widths[i]);
        const std::string norm = cat("bn", i + 1);
        layout.parameters.push_back({cat("conv", i + 1, ".weight"),
                                     {width, image[0], 3, 3},
                                     0,
                                     initialSpread(9 * static_cast<double>(image[0]))});
        layout.parameters.push_back({norm + ".weight", {width}, 1});
        layout.parameters.push_back({norm + ".bias", {width}, 0});
        layout.buffers.push_back({norm + ".running_mean", {width}, 0});
        layout.buffers.push_back({norm + ".running_var", {width}, 1});
        layout.buffers.push_back({norm + ".num_batches_tracked", {}, 0});
        layout.activations += 4 * product({width, image[1], image[2]});
        image = {width, image[1] / 2, image[2] / 2};
    }
    addDenseLayers(layout, product(image), spec.numbers("hidden"), data.classes);
    return layout;
}

Field widthsField(const char* name, const char* label, const char* help, Numbers fallback) {
    return {.name = name,
            .label = label,
            .help = help,
            .type = FieldType::Wholes,
            .fallback = std::move(fallback),
            .bounds = Bounds::between(1, 1e9),
            .mostItems = mostLayers,
            .placeholder = "none"};
}

Field hiddenField(Numbers fallback) {
    return widthsField("hidden", "Hidden", "The widths of the hidden layers, such as 64, 32.",
                       std::move(fallback));
}

Field newHeadField() {
    return {.name = "new_head",
            .label = "New head",
            .help = "Starts the last layer afresh and not from the weights, so the classes may differ.",
            .type = FieldType::Flag,
            .fallback = false,
            .advanced = true};
}

} // namespace

Field weightsField() {
    return {.name = "weights",
            .label = "Weights",
            .help = "A safetensors file or a run's folder to start from.",
            .type = FieldType::Path,
            .placeholder = "random",
            .advanced = true};
}

double TensorInfo::size() const { return product(shape); }

double parameterCount(const std::vector<TensorInfo>& parameters) {
    return std::transform_reduce(parameters.begin(), parameters.end(), 0.0, std::plus(),
                                 std::mem_fn(&TensorInfo::size));
}

const Registry& modelKinds() {
    static const ModelKind mlp{{.name = "mlp",
                                .label = "MLP",
                                .help = "Dense layers with ReLU between them.",
                                .fields = {hiddenField({64, 32}), weightsField(), newHeadField()}},
                               true,
                               mlpLayout};
    static const ModelKind cnn{
        {.name = "cnn",
         .label = "CNN",
         .help = "Blocks of convolution, batch norm, ReLU and pooling, then dense layers.",
         .fields = {widthsField("channels", "Channels", "The channels of each block, such as 16, 32.",
                                {16, 32}),
                    hiddenField({128}), weightsField(), newHeadField()}},
        true,
        cnnLayout};
    static const Registry kinds{&mlp, &cnn, &surfaceKind(), &scriptKind()};
    return kinds;
}

std::string layerOf(const std::string& parameter) { return parameter.substr(0, parameter.rfind('.')); }

std::string shapeText(const Shape& shape) {
    Strings sides;
    for (const std::int64_t side : shape) {
        sides.push_back(cat(side));
    }
    return shape.empty() ? "a single number" : join(sides, " × ");
}

} // namespace lrlab
