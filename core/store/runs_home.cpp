#include "core/store/runs_home.h"

#include "core/base/checksum.h"
#include "core/base/folder_lock.h"
#include "core/project/own_task.h"
#include "core/store/stored_json.h"

#include <sys/stat.h>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

constexpr const char* ownerName = "owner.json";
constexpr std::string_view runsEnding = "-runs";

struct Owner {
    std::string name;
    /// A rename keeps both. A copy has another inode, and an edit another checksum.
    std::uint64_t checksum = 0;
    std::uint64_t inode = 0;

    bool operator==(const Owner&) const = default;
};

std::uint64_t inodeOf(const fs::path& file) {
    struct stat status{};
    return ::stat(file.c_str(), &status) == 0 ? status.st_ino : 0;
}

bool isPresent(const fs::path& path) {
    std::error_code unreadable;
    return fs::exists(path, unreadable);
}

std::optional<Owner> identityOf(const fs::path& file) try {
    return Owner{file.filename(), checksumOf(readFile(file, limits::projectBytes)), inodeOf(file)};
} catch (const InputError&) {
    return std::nullopt;
}

std::optional<Owner> ownerOf(const fs::path& folder) try {
    return readStoredJson(folder / ownerName, "lrlab_runs", [](const Json& json) {
        return Owner{json.at("name").get<std::string>(), json.at("checksum").get<std::uint64_t>(),
                     json.at("inode").get<std::uint64_t>()};
    });
} catch (const InputError&) {
    return std::nullopt;
}

std::vector<fs::path> siblingsOf(const fs::path& file) {
    std::error_code unreadable;
    const fs::directory_iterator entries(file.parent_path(), unreadable);
    return {begin(entries), end(entries)};
}

bool moveUnlessInUse(const fs::path& folder, const fs::path& to) {
    FolderLock lock(folder);
    std::error_code failure;
    if (isPresent(to) || !lock.holdAlone()) {
        return false;
    }
    fs::rename(folder, to, failure);
    return !failure;
}

/// Of folders with no file of their name any more, the one whose file had these contents.
fs::path orphanOf(const fs::path& file, const Owner& self) {
    fs::path found;
    for (const fs::path& folder : siblingsOf(file)) {
        const std::optional<Owner> owner =
            folder.string().ends_with(runsEnding) ? ownerOf(folder) : std::nullopt;
        if (!owner || owner->checksum != self.checksum) {
            continue;
        }
        const fs::path before = file.parent_path() / owner->name;
        const bool wasRenamed = owner->inode == self.inode && inodeOf(before) != self.inode;
        found = wasRenamed || (found.empty() && !isPresent(before)) ? folder : found;
    }
    return found;
}

/// The file that the folder's owner was renamed to, if another has taken its name since.
fs::path renamedOwner(const fs::path& file, const Owner& owner) {
    for (const fs::path& other : siblingsOf(file)) {
        if (std::error_code unreadable; other.extension() == file.extension() &&
                                        inodeOf(other) == owner.inode &&
                                        !fs::equivalent(other, file, unreadable) &&
                                        identityOf(other).value_or(Owner()).checksum == owner.checksum) {
            return other;
        }
    }
    return {};
}

} // namespace

fs::path runsFolderOf(const fs::path& project) {
    const fs::path file = realFileOf(project);
    const auto named = [](const fs::path& beside, const fs::path& name) {
        return beside.parent_path() / cat(name.string(), runsEnding);
    };
    const fs::path usual = named(file, file.stem());
    // Format 1 kept them beside a link.
    if (const fs::path link = fs::absolute(project);
        !isPresent(usual) && isPresent(named(link, link.stem()))) {
        return named(link, link.stem());
    }
    // `a.json` and `a.lrlab` are two projects.
    const fs::path other = file.parent_path() / ownerOf(usual).value_or(Owner{file.filename()}).name;
    const bool isTaken = other != file && other.stem() == file.stem() && isPresent(other);
    return isTaken || isPresent(named(file, file.filename())) ? named(file, file.filename()) : usual;
}

fs::path findRunsFolder(const fs::path& project) {
    const fs::path file = realFileOf(project);
    const fs::path folder = runsFolderOf(project);
    if (const std::optional<Owner> owner = ownerOf(folder)) {
        if (const fs::path renamed = renamedOwner(file, *owner);
            !renamed.empty() && !moveUnlessInUse(folder, runsFolderOf(renamed))) {
            setRunsAside(folder);
        }
    }
    const std::optional<Owner> self = isPresent(folder) ? std::nullopt : identityOf(file);
    const fs::path orphan = self ? orphanOf(file, *self) : fs::path();
    return orphan.empty() || moveUnlessInUse(orphan, folder) ? folder : orphan;
}

fs::path setRunsAside(const fs::path& folder) {
    const std::string name = folder.string().substr(0, folder.string().size() - runsEnding.size());
    int number = 1;
    while (isPresent(cat(name, "-earlier-", number, runsEnding))) {
        ++number;
    }
    const fs::path aside = cat(name, "-earlier-", number, runsEnding);
    return isPresent(folder) && moveUnlessInUse(folder, aside) ? aside : fs::path();
}

bool isInUse(const fs::path& folder) { return isPresent(folder) && !FolderLock(folder).holdAlone(); }

void writeStoredProject(const Project& project, const fs::path& file) {
    const fs::path runs = realFileOf(file).parent_path().parent_path();
    writeProject(runs.string().ends_with(runsEnding) ? withNearSubject(project, runs.parent_path()) : project,
                 file);
}

void removeOwnFiles(const fs::path& folder, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        fs::remove(folder / name);
    }
    std::error_code notEmpty;
    fs::remove(folder, notEmpty);
}

void markOwner(const fs::path& folder, const fs::path& project) try {
    const std::optional<Owner> now = isPresent(folder) ? identityOf(realFileOf(project)) : std::nullopt;
    if (now && now != ownerOf(folder)) {
        writeFile(folder / ownerName, jsonLine({{"lrlab_runs", 1},
                                                {"name", now->name},
                                                {"checksum", now->checksum},
                                                {"inode", now->inode}}) +
                                          '\n');
    }
} catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch): writing the runs reports the cause.
}

} // namespace lrlab
