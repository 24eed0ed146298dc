#include "core/data/data_file.h"

#include "core/base/input_error.h"
#include "core/base/json.h"
#include "core/data/own_data.h"

#include <cerrno>
#include <locale>

namespace lrlab {
namespace fs = std::filesystem;

void refuseFile(const fs::path& file, const std::string& problem) {
    throw InputError("path", legible(cat(file.string(), " ", problem)));
}

void requireExisting(const fs::path& path) {
    if (std::error_code fault; !fs::exists(fs::status(path, fault))) {
        refuseFile(path, "cannot be read: " + fault.message());
    }
}

std::string lowerName(const fs::path& path) {
    std::string name = path.filename();
    std::use_facet<std::ctype<char>>(std::locale::classic()).tolower(name.data(), name.data() + name.size());
    return name;
}

std::string extensionOf(const fs::path& file) { return lowerName(file.extension()); }

std::string legible(const std::string& bytes) {
    return Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace)).get<std::string>();
}

std::string shapeWords(const Shape& shape) {
    Strings sides;
    std::ranges::transform(shape, std::back_inserter(sides), grouped);
    return join(sides, " × ");
}

std::vector<fs::directory_entry> entriesOf(const fs::path& folder) {
    std::vector<fs::directory_entry> entries;
    std::error_code fault;
    for (fs::directory_iterator entry(folder, fault), end; entry != end; entry.increment(fault)) {
        const std::string name = entry->path().filename();
        if (!name.starts_with('.') && name != "Thumbs.db" && name != "desktop.ini" && name != "__MACOSX") {
            entries.push_back(*entry);
        }
    }
    if (fault) {
        refuseFile(folder, "cannot be read: " + fault.message());
    }
    std::ranges::sort(entries, {}, [](const auto& entry) -> auto& { return entry.path().native(); });
    return entries;
}

Watch stepOf(const Watch& whole, double from, double to) {
    return [&whole, from, to](double share) { whole(std::min(from + share * (to - from), to)); };
}

DataFile::DataFile(fs::path path) : path_(std::move(path)) {
    std::error_code fault;
    size_ = fs::file_size(path_, fault);
    if (fault) {
        refuseFile(path_, "cannot be read: " + fault.message());
    }
    stream_.open(path_, std::ios::binary);
    if (!stream_) {
        refuseFile(path_, "cannot be read: " + std::generic_category().message(errno));
    }
    if (size_ == 0) {
        refuseFile(path_, "is empty");
    }
}

void DataFile::read(std::span<char> into) {
    if (!stream_.read(into.data(), std::ssize(into))) {
        refuseFile(path_, "is cut short");
    }
}

std::string DataFile::readAll(const Watch& watch) {
    requireRoom(static_cast<double>(size_));
    std::string bytes;
    bytes.reserve(size_);
    while (bytes.size() < size_) {
        const std::size_t done = bytes.size();
        watch(static_cast<double>(done) / static_cast<double>(size_));
        bytes.resize(std::min(done + watchedBytes, size_));
        read(std::span(bytes).subspan(done));
    }
    return bytes;
}

} // namespace lrlab
