#pragma once

#include "core/base/json_fwd.h"
#include "core/models/task.h"

// A description as an engine sends it and a project file keeps it.
namespace lrlab::wire {

Json fromDescription(const Description& description);
Description toDescription(const Json& json);

} // namespace lrlab::wire
