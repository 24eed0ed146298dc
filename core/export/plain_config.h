#pragma once

#include "core/export/draft.h"

// A design as a config that other code reads: a project that takes no knowledge of lrlab to follow.
namespace lrlab {

/// With every duration in steps and every default given.
Project spelledOut(const Plan& plan);

/// The Python that loads such a config, from `json` or `yaml`, and works out its values.
std::string configLoader(const Project& project, const std::string& format);

} // namespace lrlab
