#pragma once

#include "core/models/model_kind.h"

// The fields and layers that the built-in networks share.
namespace lrlab {

inline constexpr std::size_t mostLayers = 1000;

Field widthsField(const char* name, const char* label, const char* help, Numbers fallback);
Field hiddenField(Numbers fallback);
Field activationField(const char* fallback);
Field dropoutField(const char* help);
/// Every kind that has it has the same choices, so that a choice survives a change of kind.
Field normField(const char* fallback, const char* help);
Field newHeadField();

/// Whether a `cnn` may pool before its activation, which is a quarter of the work. That gives the same where
/// the activation keeps its values' order.
bool poolsFirst(const Spec& model);

/// The name of the norm in a model's `number`th layer or block: `bn1` or `ln1`.
std::string normName(std::string_view norm, std::size_t number);

/// PyTorch's default for linear and convolution layers.
double initialSpread(double fanIn);

void addLinear(ModelLayout& layout, const std::string& name, double inputs, std::int64_t outputs);
/// `norm` is one of the field's choices.
void addNorm(ModelLayout& layout, std::string_view norm, const std::string& name, std::int64_t width);
/// `fc1`, `fc2`, …: the model's `hidden` layers, each with that norm, and then its head.
void addDenseLayers(ModelLayout& layout, const Spec& model, std::string_view norm, double inputs,
                    std::int64_t outputs);

/// The values that dropout keeps for each that passes through it: a mask and a result, if it is on.
double keptByDropout(const Spec& model);

/// Throws an InputError when the data is a text.
void refuseText(const Spec& model, const DataInfo& data);

} // namespace lrlab
