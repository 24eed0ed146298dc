#pragma once

#include "core/models/model_kind.h"
#include "core/project/project.h"

namespace lrlab {

/// Refuses bad names, patterns and scales, without looking at a model.
void checkGroups(const std::vector<Group>& groups);

/// The first group with a pattern that fits the parameter.
std::optional<std::size_t> groupOf(const std::string& parameter, const std::vector<Group>& groups);

bool fits(const std::string& pattern, const std::string& parameter);

/// Throws an InputError for a pattern that fits no parameter.
void requirePatternsFit(const std::vector<Group>& groups, const ModelLayout& model);

/// The parameters of each group. A parameter in no group, a pattern that fits nothing and an empty group
/// are InputErrors.
std::vector<std::vector<TensorInfo>> assignParameters(const std::vector<Group>& groups,
                                                      const ModelLayout& model);

Strings namesOf(const std::vector<TensorInfo>& parameters);

/// The distinct layers that the parameters belong to, in order.
Strings layersOf(const std::vector<TensorInfo>& parameters);

} // namespace lrlab
