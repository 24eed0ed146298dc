#pragma once

#include <string>

namespace lrlab {

/// Something that a target cannot express, and what it does instead if it may approximate.
struct Compromise {
    std::string field;
    std::string problem;
    /// Follows the word "so".
    std::string instead;

    bool operator==(const Compromise&) const = default;
};

} // namespace lrlab
