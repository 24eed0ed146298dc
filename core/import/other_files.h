#pragma once

#include "core/configs/config.h"
#include "core/import/import_format.h"

// Files that no format reads. Each of these throws an InputError that says what the file is.
namespace lrlab::importing {

/// Archives, pickles and the like, before they are taken for text.
void refuseOtherBytes(std::string_view bytes);

/// Web pages.
void refuseOtherText(const Source& source);

/// For one that no trainer recognises.
[[noreturn]] void refuseOtherConfig(const Config& config);

} // namespace lrlab::importing
