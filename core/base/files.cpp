#include "core/base/files.h"

#include "core/base/input_error.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

std::string lastError() { return std::generic_category().message(errno); }

[[noreturn]] void cannotWrite(const fs::path& path, const std::string& reason) {
    throw std::runtime_error(cat("cannot write ", path.string(), ": ", reason));
}

bool writeStream(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    std::ofstream stream(path, std::ios::binary);
    if (stream) {
        write(stream);
        stream.close();
    }
    return !stream.fail();
}

bool flushToDisk(const fs::path& path) {
    const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    const bool flushed = file >= 0 && ::fsync(file) == 0;
    return ::close(file) == 0 && flushed;
}

/// Where the system can, the file gets its name only once it is whole, so that a kill leaves no half of it.
bool writeDraft([[maybe_unused]] const fs::path& folder, const fs::path& draft,
                const std::function<void(std::ostream&)>& write) {
#ifdef O_TMPFILE
    const struct Nameless {
        int file;
        ~Nameless() {
            const int cause = errno;
            ::close(file);
            errno = cause;
        }
    } nameless{::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)};
    if (const std::string alias = cat("/proc/self/fd/", nameless.file); ::access(alias.c_str(), W_OK) == 0) {
        if (!writeStream(alias, write) || ::fsync(nameless.file) != 0) {
            return false;
        }
        ::unlink(draft.c_str());
        return ::linkat(AT_FDCWD, alias.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) == 0 ||
               (fs::copy_file(alias, draft) && flushToDisk(draft));
    }
#endif
    return writeStream(draft, write) && flushToDisk(draft);
}

} // namespace

std::string readFile(const fs::path& path, std::size_t maxBytes) {
    std::error_code unknown;
    if (fs::is_directory(path, unknown)) {
        throw InputError("", "expected a file, got a folder");
    }
    std::ifstream stream(path, std::ios::binary);
    if (!stream) {
        throw InputError("", "cannot be read: " + lastError());
    }
    const auto refuseSize = [&](std::uintmax_t size) {
        if (size > maxBytes) {
            throw InputError("", cat("the file is larger than the limit of ", maxBytes >> 20U, " MB"));
        }
    };
    if (fs::is_regular_file(path, unknown)) {
        refuseSize(fs::file_size(path));
    }
    std::string bytes;
    std::array<char, 65536> block;
    while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
        bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
        refuseSize(bytes.size());
    }
    if (stream.bad()) {
        throw InputError("", "cannot be read: " + lastError());
    }
    return bytes;
}

void writeFile(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    std::error_code ignored;
    const fs::file_status old = fs::status(path, ignored);
    // A pipe or a device cannot be replaced, only written to.
    if (fs::exists(old) && !fs::is_regular_file(old)) {
        if (!writeStream(path, write)) {
            cannotWrite(path, lastError());
        }
        return;
    }
    if (fs::exists(old) && ::access(path.c_str(), W_OK) != 0) {
        cannotWrite(path, lastError());
    }
    const fs::path target = fs::exists(old) ? fs::canonical(path) : path;
    const fs::path folder = fs::absolute(target).parent_path();
    const fs::path draft = cat(target.string(), ".", ::getpid(), ".part");
    try {
        if (!writeDraft(folder, draft, write)) {
            cannotWrite(path, lastError());
        }
        if (fs::exists(old)) {
            fs::permissions(draft, old.permissions(), ignored);
        }
        if (std::rename(draft.c_str(), target.c_str()) != 0) {
            cannotWrite(path, lastError());
        }
    } catch (...) {
        fs::remove(draft, ignored);
        throw;
    }
    // So that the new name survives a power cut. Not every file system can do this.
    flushToDisk(folder);
}

void writeFile(const fs::path& path, std::string_view bytes) {
    writeFile(path, [&](std::ostream& stream) { stream << bytes; });
}

void refuseLfsPointer(std::string_view bytes) {
    if (bytes.starts_with("version https://git-lfs")) {
        throw InputError(
            "",
            "this is a Git LFS pointer, and not the file that it stands for; fetch that with git lfs pull");
    }
}

fs::path realFileOf(const fs::path& path) {
    std::error_code leadsNowhere;
    const fs::path real = fs::is_symlink(path, leadsNowhere) ? fs::canonical(path, leadsNowhere) : fs::path();
    return real.empty() ? fs::absolute(path) : real;
}

TemporaryFolder::TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "lrlab-XXXXXX";
    if (!mkdtemp(name.data())) {
        throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code gone;
    std::filesystem::remove_all(path_, gone);
}

} // namespace lrlab
