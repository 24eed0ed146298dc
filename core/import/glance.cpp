#include "core/import/glance.h"

#include "core/base/files.h"
#include "core/import/import_format.h"
#include "core/import/rate_columns.h"

#include <fstream>

namespace lrlab {
namespace {

constexpr std::size_t glanceBytes = 65'536;

/// Whole lines, unless the first is longer.
std::string beginningOf(const std::filesystem::path& path) {
    std::string bytes(glanceBytes, '\0');
    std::ifstream file(path, std::ios::binary);
    bytes.resize(static_cast<std::size_t>(file.read(bytes.data(), glanceBytes).gcount()));
    if (const std::size_t end = bytes.rfind('\n'); bytes.size() == glanceBytes && end != std::string::npos) {
        // An even length keeps UTF-16 whole.
        bytes.resize(end - (bytes.starts_with("\xFE\xFF") ? 1 : 0));
    }
    return decodeSavedText(std::move(bytes));
}

} // namespace

bool looksLikeSchedule(const std::filesystem::path& path) {
    try {
        if (path.extension() == ".py") {
            return importing::isOwnExport(decodeSavedText(readFile(path, limits::projectBytes)));
        }
        const std::string text = beginningOf(path);
        if (text.size() < glanceBytes / 2 && trim(text).find_first_of("[{") == 0 && Json::accept(text)) {
            return true;
        }
        return importing::holdsRates(Table(text));
    } catch (const InputError&) {
        return false;
    }
}

} // namespace lrlab
