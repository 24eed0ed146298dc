#pragma once

#include "core/configs/imported.h"
#include "core/configs/syntax/places.h"

namespace lrlab {

/// The most that a config may have if it is TOML or a script, or is to be changed.
inline constexpr std::size_t configBytes = std::size_t{1} << 20;

/// A trainer's settings as a text has them, whichever trainer's they are.
struct Config {
    std::string text;
    /// Empty for a text that is in no file.
    std::filesystem::path file;
    Syntax syntax = Syntax::Yaml;
    /// What the text itself sets.
    Json own = Json::object();

    // The rest is a command's.

    /// What the config that it names sets.
    Json base = Json::object();
    /// The name of one that could not be read.
    std::string unreadBase;
    std::string program;
    std::optional<Step> processes;
    /// Which of the script's `commandLinesOf` have these settings.
    std::vector<std::size_t> commands;
    Strings notices;

    Json values(const Changes& changes = {}) const;
    bool sets(const KeyPath& path) const;
    bool setsAny(const Strings& keys) const;
    bool runs(std::string_view word) const { return program.find(word) != std::string::npos; }
};

/// Asks which command is meant, if a script has several that differ.
Config parseConfig(const std::string& text, const std::filesystem::path& file, const ImportOptions& options);

/// Its text with the changes. `dash` joins the words of a new flag.
std::string textWith(const Config& config, const Changes& changes, char dash);

/// The file that a config names, which is often from some folders up. Empty when it is not found.
std::filesystem::path fileNamedBy(const Config& config, const std::string& name);

} // namespace lrlab
