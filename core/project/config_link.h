#pragma once

#include "core/base/json_fwd.h"
#include "core/base/limits.h"

#include <map>
#include <optional>
#include <string>

namespace lrlab {

using Answers = std::map<std::string, std::string>;

/// The trainer's config that a design is tied to.
struct ConfigLink {
    /// The trainer's name.
    std::string format;
    /// Empty for a command that was pasted, which is not kept since it may hold a token.
    std::string path;
    /// What the config left open.
    Answers answers;
    /// The design was read from a config. What it does not give is then at its default, and not left to the
    /// file.
    bool isImported = false;
    /// The length that the design is stretched to on its way there.
    std::optional<Step> steps;

    bool operator==(const ConfigLink&) const = default;
};

ConfigLink readConfigLink(const Json& json, const std::string& path);
Json writeConfigLink(const ConfigLink& link);

} // namespace lrlab
