#pragma once

#include "core/base/json_fwd.h"
#include "core/logs/log_news.h"

// News as JSON, for the way from another machine and for the copy that a project keeps. docs/logs.md gives
// the format.
namespace lrlab {

Json jsonOf(const LogNews& news);
/// Throws an InputError, or one of the JSON library's.
LogNews newsOf(const Json& json);

} // namespace lrlab
