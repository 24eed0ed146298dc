#pragma once

#include "core/base/json.h"

namespace lrlab {

/// The keys that lead to a setting. An item of a list goes by its index.
using KeyPath = Strings;

/// A setting's new value. Null takes it out.
struct Change {
    KeyPath path;
    Json value;
};

using Changes = std::vector<Change>;

/// Null when there is none.
const Json& valueAt(const Json& values, const KeyPath& path);
Json changed(Json values, const Changes& changes);

/// Whether a trainer would take the two alike, as it does `"2e-5"` and 0.00002.
bool sameValue(const Json& a, const Json& b);

/// The same changes as ones of single values, without those that change nothing. A list is one value,
/// unless `byItem` and it keeps its length.
Changes smallestChanges(const Json& values, const Changes& changes, bool byItem = false);

/// A number, or a text that holds one, such as `"2e-5"` or `10_000`.
std::optional<double> looseNumber(const Json& value);

/// As people write it in a config, and in the notation of `old` if that is a number. A float keeps a point or
/// an exponent.
std::string numberText(const Json& number, std::string_view old);

} // namespace lrlab
