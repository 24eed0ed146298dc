#pragma once

#include "core/import/import_format.h"

// Files that no format reads. Each of these throws an InputError that says what the file is.
namespace lrlab::importing {

/// Archives, pickles and the like, before they are taken for text.
void refuseOtherBytes(std::string_view bytes);

/// TOML, shell scripts and web pages.
void refuseOtherText(const Source& source);

/// For a JSON or YAML file that no format recognises.
[[noreturn]] void refuseOtherConfig(const Json& document);

/// The trainer whose keys the config has, if it is one that is not read; else empty.
std::string otherTrainerOf(const Json& document);

} // namespace lrlab::importing
