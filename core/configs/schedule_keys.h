#pragma once

#include "core/base/json.h"

#include <functional>

// The keys by which a config of any trainer shapes its rate.
namespace lrlab {

/// By its name alone. The length counts too.
bool shapesRate(const std::string& key);

/// Is told a key's path. What lies under a key that is known is passed over with it.
using IsKnown = std::function<bool(const std::string& path)>;

/// The paths of those that are set and not known.
Strings scheduleKeysOf(const Json& document, const IsKnown& isKnown);

/// Throws an InputError that names them, if there are any, since the curve would be wrong without them.
void refuseUnknownScheduleKeys(const Json& document, const char* trainer, const IsKnown& isKnown);

} // namespace lrlab
