#pragma once

#include "core/logs/diagnosis.h"

namespace lrlab {

/// How the rate differs and what the likely reason is, in a sentence or two. The log numbers its first step
/// `first`.
std::string reasonFor(const Diagnosis& found, const RateMatch& match, std::optional<Step> epoch, Step first);

} // namespace lrlab
