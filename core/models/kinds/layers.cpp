#include "core/models/kinds/layers.h"

#include "core/base/input_error.h"

#include <cmath>

namespace lrlab {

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

Field activationField(const char* fallback) {
    return {.name = "activation",
            .label = "Activation",
            .help = "The function that follows each hidden layer.",
            .type = FieldType::Choice,
            .fallback = std::string(fallback),
            .choices = {"relu", "gelu", "tanh", "silu", "sigmoid", "leaky_relu"},
            .advanced = true};
}

Field dropoutField(const char* help) {
    return {.name = "dropout",
            .label = "Dropout",
            .help = help,
            .fallback = 0.0,
            .bounds = Bounds::fraction(),
            .advanced = true};
}

Field normField(const char* fallback, const char* help) {
    return {.name = "norm",
            .label = "Norm",
            .help = help,
            .type = FieldType::Choice,
            .fallback = std::string(fallback),
            .choices = {"none", "batch", "layer"},
            .advanced = true};
}

Field newHeadField() {
    return {.name = "new_head",
            .label = "New head",
            .help = "Starts the last layer afresh and not from the weights, so the classes may differ.",
            .type = FieldType::Flag,
            .fallback = false,
            .advanced = true};
}

bool poolsFirst(const Spec& model) { return model.text("activation").ends_with("relu"); }

std::string normName(std::string_view norm, std::size_t number) {
    return cat(norm == "batch" ? "bn" : "ln", number);
}

double initialSpread(double fanIn) { return 1 / std::sqrt(fanIn); }

void addLinear(ModelLayout& layout, const std::string& name, double inputs, std::int64_t outputs) {
    const double spread = initialSpread(inputs);
    layout.parameters.push_back({name + ".weight", {outputs, static_cast<std::int64_t>(inputs)}, 0, spread});
    layout.parameters.push_back({name + ".bias", {outputs}, 0, spread});
}

void addNorm(ModelLayout& layout, std::string_view norm, const std::string& name, std::int64_t width) {
    if (norm != "none") {
        layout.parameters.push_back({name + ".weight", {width}, 1});
        layout.parameters.push_back({name + ".bias", {width}, 0});
    }
    if (norm == "batch") {
        layout.buffers.push_back({name + ".running_mean", {width}, 0});
        layout.buffers.push_back({name + ".running_var", {width}, 1});
        layout.buffers.push_back({name + ".num_batches_tracked", {}, 0});
    }
}

void addDenseLayers(ModelLayout& layout, const Spec& model, std::string_view norm, double inputs,
                    std::int64_t outputs) {
    std::size_t number = 1;
    for (const double width : model.numbers("hidden")) {
        addLinear(layout, cat("fc", number), inputs, static_cast<std::int64_t>(width));
        addNorm(layout, norm, normName(norm, number++), static_cast<std::int64_t>(width));
        layout.activations += ((norm == "none" ? 2 : 3) + keptByDropout(model)) * width;
        inputs = width;
    }
    addLinear(layout, cat("fc", number), inputs, outputs);
    layout.activations += 2 * static_cast<double>(outputs);
}

double keptByDropout(const Spec& model) { return model.number("dropout") > 0 ? 2 : 0; }

void refuseText(const Spec& model, const DataInfo& data) {
    if (data.targets == Targets::NextBytes) {
        throw InputError("kind",
                         cat("the ", model.kind().name,
                             " model needs a table or images, and this data is a text; use a transformer"));
    }
}

} // namespace lrlab
