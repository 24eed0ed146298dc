#include "core/data/class_folders.h"

#include "core/data/data_file.h"

#include <algorithm>
#include <set>

namespace lrlab {
namespace {

namespace fs = std::filesystem;

/// The image files of each class, by its folder's name.
using Classes = std::map<std::string, Strings>;

bool isFolder(const fs::directory_entry& entry) {
    std::error_code unreadable;
    return entry.is_directory(unreadable);
}

/// Things that are passed over for one reason.
struct Passed {
    std::int64_t count = 0;
    fs::path first;

    void add(const fs::path& path) { first = count++ == 0 ? path : first; }
};

class Lister {
public:
    Lister(fs::path root, const Strings& leftOut, const Watch& watch)
        : root_(std::move(root)), leftOut_(leftOut.begin(), leftOut.end()), watch_(watch) {}

    Classes classesIn(const fs::path& folder) {
        Classes classes;
        for (const fs::directory_entry& entry : entriesOf(folder)) {
            Strings files;
            if (!isFolder(entry)) {
                loose_.add(entry);
            } else if (gather(entry, files); files.empty()) {
                empty_.add(entry);
            } else {
                classes[entry.path().filename()] = std::move(files);
            }
        }
        return classes;
    }

    /// For what lies beside the folders that train and validate.
    void passOver(const fs::directory_entry& entry) { (isFolder(entry) ? unused_ : loose_).add(entry); }

    void report(Strings& notices) const {
        const auto note = [&](const Passed& passed, const char* noun, const char* reason) {
            if (passed.count > 0) {
                notices.push_back(legible(cat("left out ", counted(passed.count, noun), " ", reason,
                                              passed.count > 1 ? ", such as " : ": ",
                                              passed.first.lexically_relative(root_).string())));
            }
        };
        note(others_, "file", "not named as PNG or JPEG");
        note(loose_, "file", "in no class's folder");
        note(empty_, "folder", "with no image");
        note(unused_, "folder", "not used to train or validate");
    }

private:
    void gather(const fs::path& folder, Strings& files) {
        watch_(0);
        for (const fs::directory_entry& entry : entriesOf(folder)) {
            // A link to a folder could lead in a circle.
            if (std::error_code unreadable; isFolder(entry) && !entry.is_symlink(unreadable)) {
                gather(entry, files);
            } else if (!isNamedAsImage(entry)) {
                others_.add(entry);
            } else if (!leftOut_.contains(entry.path())) {
                files.push_back(entry.path());
            }
        }
    }

    fs::path root_;
    std::set<std::string> leftOut_;
    const Watch& watch_;
    Passed others_;
    Passed loose_;
    Passed empty_;
    Passed unused_;
};

/// The folder by the first of these names that holds a folder for which `isClass` is true.
fs::path partNamed(const std::vector<fs::directory_entry>& entries, const Strings& names,
                   const std::function<bool(const std::string&)>& isClass) {
    for (const std::string& name : names) {
        for (const fs::directory_entry& entry : entries) {
            if (lowerName(entry) == name && isFolder(entry) &&
                std::ranges::any_of(entriesOf(entry), [&](const fs::directory_entry& inner) {
                    return isFolder(inner) && isClass(inner.path().filename());
                })) {
                return entry;
            }
        }
    }
    return {};
}

} // namespace

bool isNamedAsImage(const fs::path& file) {
    const std::string extension = extensionOf(file);
    return extension == ".png" || extension == ".jpg" || extension == ".jpeg" || extension == ".jfif";
}

Strings listClassFolders(const fs::path& root, const Strings& leftOut, StoredRows& rows, const Watch& watch) {
    const std::vector<fs::directory_entry> entries = entriesOf(root);
    Lister lister(root, leftOut, watch);
    // A folder `train` with no folders in it is a class of trains.
    const fs::path trainingPart = partNamed(entries, {"train", "training"}, [](const auto&) { return true; });
    const Classes training = lister.classesIn(trainingPart.empty() ? root : trainingPart);
    if (training.empty()) {
        refuseFile(root,
                   "has no folder of PNG or JPEG files; expected one for each class, such as cats/1.jpg");
    }
    Classes validation;
    if (!trainingPart.empty()) {
        const fs::path part = partNamed(entries, {"val", "valid", "validation", "test", "testing"},
                                        [&](const std::string& name) { return training.contains(name); });
        validation = part.empty() ? Classes() : lister.classesIn(part);
        rows.testPart = "the folder " + part.filename().string();
        for (const fs::directory_entry& entry : entries) {
            if (entry.path() != trainingPart && entry.path() != part) {
                lister.passOver(entry);
            }
        }
    }
    lister.report(rows.notices);

    std::map<std::string, std::int64_t> numbers;
    const std::initializer_list<const Classes*> parts{&training, &validation};
    for (const Classes* part : parts) {
        for (const auto& [name, files] : *part) {
            numbers.try_emplace(name);
        }
    }
    for (auto& [name, number] : numbers) {
        number = std::ssize(rows.classNames);
        rows.classNames.push_back(legible(name));
    }
    Strings all;
    for (const Classes* part : parts) {
        for (const auto& [name, files] : *part) {
            all.insert(all.end(), files.begin(), files.end());
            rows.labels.resize(all.size(), numbers.at(name));
            rows.testRows += part == &validation ? std::ssize(files) : 0;
        }
    }
    return all;
}

} // namespace lrlab
