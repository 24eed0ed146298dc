#pragma once

#include <nlohmann/json_fwd.hpp>

namespace lrlab {

using Json = nlohmann::ordered_json;

} // namespace lrlab
