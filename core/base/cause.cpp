#include "core/base/cause.h"

#include "core/base/json.h"
#include "core/base/text.h"

#include <filesystem>

namespace lrlab {

std::string causeOf(const std::exception& error) {
    if (const auto* file = dynamic_cast<const std::filesystem::filesystem_error*>(&error)) {
        const std::filesystem::path& path = file->path2().empty() ? file->path1() : file->path2();
        return cat(path.string(), path.empty() ? "" : ": ", file->code().message());
    }
    if (dynamic_cast<const std::bad_alloc*>(&error)) {
        return "out of memory";
    }
    const std::string_view text = error.what();
    if (dynamic_cast<const Json::out_of_range*>(&error) && text.ends_with("' not found")) {
        const std::size_t start = text.find('\'') + 1;
        return cat(quote(text.substr(start, text.rfind('\'') - start)), " is missing");
    }
    if (dynamic_cast<const Json::exception*>(&error)) {
        return "a value is missing or of the wrong type";
    }
    // LibTorch appends a C++ backtrace.
    return std::string(text.substr(0, text.find("\nException raised from")));
}

} // namespace lrlab
