#pragma once

#include "core/logs/log_rows.h"

#include <functional>

// JSON as Python writes it, with NaN and Infinity. Nested keys are joined by a slash.
namespace lrlab {

struct JsonRows {
    /// The values outside any list.
    LogRow outer;
    /// Empty when it was read to its end; else why not.
    std::string fault;
    /// Where the fault is, which for a text that is cut short is its length.
    std::size_t offset = 0;
};

/// Hands each object in the list under `listKey` to `take`. With an empty key the text itself is the list.
JsonRows readJsonRows(std::string_view text, std::string_view listKey = {},
                      const std::function<void(const LogRow&)>& take = {});

} // namespace lrlab
