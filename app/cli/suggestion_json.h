#pragma once

#include "core/analysis/fastai_rules.h"
#include "core/analysis/suggestion.h"
#include "core/base/json.h"

namespace lrlab::cli {

inline Json orNull(std::optional<double> value) { return value ? Json(*value) : Json(); }

/// The keys that `find` and `suggest` share.
inline Json suggestionJson(const Suggestion& suggestion, const FastaiRules& rules) {
    Json json{{"suggestion", orNull(suggestion.peak)},
              {"reason", suggestion.reason},
              {"range", suggestion.peak ? Json{suggestion.low, suggestion.high} : Json()}};
    for (const auto& [name, rate] : rules.named()) {
        json["rules"][name] = orNull(rate);
    }
    return json;
}

} // namespace lrlab::cli
