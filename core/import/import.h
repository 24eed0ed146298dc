#pragma once

#include "core/configs/imported.h"

// Projects from other tools' configs and logs, from tables of rates and from lrlab's own exports.
namespace lrlab {

/// Finds the format from the content. Errors are InputErrors, which leave naming the file to the caller.
Imported importText(std::string_view bytes, const ImportOptions& options);
Imported importFile(const std::filesystem::path& path, const ImportOptions& options);

} // namespace lrlab
