// The binary versions of CIFAR-10 and CIFAR-100, by Alex Krizhevsky, Vinod Nair and Geoffrey Hinton.
#include "core/data/data_file.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"
#include "core/data/stored_rows.h"

#include <algorithm>
#include <cstring>

namespace lrlab {
namespace cifar_source {

namespace fs = std::filesystem;

constexpr std::size_t side = 32;
constexpr std::size_t imageBytes = 3 * side * side;
constexpr const char* pickleAdvice = "is CIFAR's Python version, whose pickles are not read; use the binary "
                                     "version, cifar-10-binary.tar.gz or cifar-100-binary.tar.gz, unpacked";

struct Edition {
    std::string name;
    /// As its archive unpacks.
    std::string folder;
    Strings trainingFiles;
    std::string testFile;
    std::int64_t rowsPerTrainingFile = 0;
    /// For each byte before an image, the file that names its classes and how many they are.
    Strings nameFiles;
    std::vector<std::size_t> classes;

    std::size_t recordBytes() const { return classes.size() + imageBytes; }
};

const std::array<Edition, 2>& editions() {
    static const std::array<Edition, 2> all{{{"CIFAR-10",
                                              "cifar-10-batches-bin",
                                              {"data_batch_1.bin", "data_batch_2.bin", "data_batch_3.bin",
                                               "data_batch_4.bin", "data_batch_5.bin"},
                                              "test_batch.bin",
                                              10'000,
                                              {"batches.meta.txt"},
                                              {10}},
                                             {"CIFAR-100",
                                              "cifar-100-binary",
                                              {"train.bin"},
                                              "test.bin",
                                              50'000,
                                              {"coarse_label_names.txt", "fine_label_names.txt"},
                                              {20, 100}}}};
    return all;
}

bool isFile(const fs::path& path) {
    std::error_code unreadable;
    return fs::is_regular_file(path, unreadable);
}

struct Found {
    const Edition* edition = nullptr;
    fs::path folder;
};

/// From the folder, the one above it, or any of its files.
Found locate(const fs::path& path) {
    for (const Edition& edition : editions()) {
        const auto holdsImages = [&](const fs::path& folder) {
            return std::ranges::any_of(edition.trainingFiles,
                                       [&](const auto& name) { return isFile(folder / name); });
        };
        const std::string name = path.filename();
        const bool isMember = name == edition.testFile ||
                              std::ranges::count(edition.trainingFiles, name) > 0 ||
                              std::ranges::count(edition.nameFiles, name) > 0;
        for (const fs::path& folder :
             {isMember && isFile(path) ? path.parent_path() : path, path / edition.folder}) {
            if (holdsImages(folder)) {
                return {&edition, folder};
            }
        }
    }
    return {};
}

bool isPythonVersion(const fs::path& path) {
    const std::string name = path.filename();
    const bool isMember = name.starts_with("data_batch_") || name == "test_batch" || name == "batches.meta";
    return isFile((isMember ? path.parent_path() : path) / "data_batch_1") ||
           isFile(path / "cifar-10-batches-py" / "data_batch_1") ||
           isFile(path / "cifar-100-python" / "meta") || (isFile(path / "meta") && isFile(path / "train")) ||
           (name.starts_with("cifar-10") && name.ends_with("-python.tar.gz"));
}

using Record = std::span<const char>;

/// Gives `visit` each record's labels and pixels, and returns how many there were.
std::size_t forEachRecord(const fs::path& path, const Edition& edition, const Watch& watch,
                          const std::function<void(Record, std::size_t)>& visit) {
    DataFile file(path);
    std::vector<char> record(edition.recordBytes());
    const std::size_t count = file.size() / record.size();
    if (file.size() % record.size() != 0) {
        file.read(std::span(record).first(1));
        refuseFile(path, record[0] == '\x80'
                             ? pickleAdvice
                             : cat("is cut short in image ", count + 1, ", or is not ", edition.name,
                                   "'s, which takes ", grouped(std::ssize(record)), " bytes an image"));
    }
    for (std::size_t row = 0; row < count; ++row) {
        if (row * record.size() % watchedBytes < record.size()) {
            watch(static_cast<double>(row) / static_cast<double>(count));
        }
        file.read(record);
        visit(record, row);
    }
    return count;
}

Strings classNames(const fs::path& file, std::size_t classes, Strings& notices) {
    constexpr std::size_t largestFile = 1 << 16;
    std::error_code unreadable;
    const std::uintmax_t size = fs::file_size(file, unreadable);
    Strings names =
        size > 0 && size < largestFile ? split(legible(DataFile(file).readAll()), "\n") : Strings();
    if (names.size() != classes) {
        notices.push_back(cat("the classes go by their numbers, for want of a ", file.filename().string(),
                              " with ", classes, " names"));
        names.clear();
        while (names.size() < classes) {
            names.push_back(cat(names.size()));
        }
    }
    return names;
}

std::vector<fs::path> filesOf(const Found& found, Strings& notices) {
    Strings names = found.edition->trainingFiles;
    names.push_back(found.edition->testFile);
    std::vector<fs::path> files;
    Strings missing;
    for (const std::string& name : names) {
        if (isFile(found.folder / name)) {
            files.push_back(found.folder / name);
        } else {
            missing.push_back(name);
        }
    }
    if (!missing.empty()) {
        notices.push_back("the folder lacks " + join(missing, ", "));
    }
    return files;
}

Watch stepForFile(const Watch& watch, std::size_t file, std::size_t files) {
    const double share = 1 / static_cast<double>(files);
    return stepOf(watch, static_cast<double>(file) * share, static_cast<double>(file + 1) * share);
}

StoredRows open(const Spec& spec, const Watch& watch) {
    const fs::path path = spec.text("path");
    const Found found = locate(path);
    if (!found.edition) {
        requireExisting(path);
        refuseFile(path, isPythonVersion(path)
                             ? pickleAdvice
                             : "is not an unpacked folder with CIFAR-10's data_batch_1.bin or "
                               "CIFAR-100's train.bin, nor one of its files");
    }
    const Edition& edition = *found.edition;
    const std::size_t labelByte = spec.flag("coarse") ? 0 : edition.classes.size() - 1;
    const std::size_t classes = edition.classes[labelByte];
    StoredRows rows{.input = {3, side, side},
                    .testPart = edition.testFile,
                    .format = {edition.name, "32 × 32 in colour"}};
    rows.classNames = classNames(found.folder / edition.nameFiles[labelByte], classes, rows.notices);
    const std::vector<fs::path> files = filesOf(found, rows.notices);
    rows.files.assign(files.begin(), files.end());
    for (std::size_t i = 0; i < files.size(); ++i) {
        const auto count = static_cast<std::int64_t>(forEachRecord(
            files[i], edition, stepForFile(watch, i, files.size()), [&](Record record, std::size_t row) {
                const std::size_t label = static_cast<std::uint8_t>(record[labelByte]);
                if (label >= classes) {
                    refuseFile(files[i], cat("has the label ", label, " for image ", row + 1,
                                             "; expected 0 to ", classes - 1));
                }
                rows.labels.push_back(static_cast<std::int64_t>(label));
            }));
        const bool isTest = files[i].filename() == edition.testFile;
        rows.testRows = isTest ? count : 0;
        // With no header, only this shows a file that was cut between two images.
        if (const std::int64_t usual = isTest ? 10'000 : edition.rowsPerTrainingFile; count != usual) {
            rows.notices.push_back(cat(files[i].filename().string(), " holds ", counted(count, "image"),
                                       ", and ", edition.name, "'s holds ", grouped(usual)));
        }
    }
    rows.readInputs = [files, &edition, path](Places places, const Watch& reading) {
        std::size_t next = 0;
        for (std::size_t i = 0; i < files.size(); ++i) {
            forEachRecord(files[i], edition, stepForFile(reading, i, files.size()),
                          [&](Record record, std::size_t) {
                              if (next < places.size() && places[next]) {
                                  std::memcpy(places[next], record.last(imageBytes).data(), imageBytes);
                              }
                              ++next;
                          });
        }
        if (next != places.size()) {
            refuseFile(path, "changed while it was read");
        }
    };
    return rows;
}

bool recognises(const fs::path& path) {
    const Found found = locate(path);
    // Other programs also write a train.bin.
    if (found.edition == &editions()[1]) {
        std::error_code unreadable;
        return isFile(found.folder / found.edition->nameFiles[1]) ||
               fs::file_size(found.folder / "train.bin", unreadable) % found.edition->recordBytes() == 0;
    }
    return found.edition || isPythonVersion(path);
}

bool takesName(const fs::path& file) {
    const std::string name = file.filename();
    return std::ranges::any_of(editions(), [&](const Edition& one) {
        return name == one.testFile ||
               std::ranges::count(one.trainingFiles, name) + std::ranges::count(one.nameFiles, name) > 0;
    });
}

} // namespace cifar_source

const DataSource& cifarSource() {
    using namespace cifar_source;
    static const DataSource source{
        {.name = "cifar",
         .label = "CIFAR-10 or CIFAR-100",
         .help = "The binary version of CIFAR-10 or CIFAR-100, unpacked. The test file validates.",
         .fields = ownDataFields("The folder with the .bin files, or one of them.",
                                 {{.name = "coarse",
                                   .label = "Coarse classes",
                                   .help = "Predicts CIFAR-100's 20 groups in place of its 100 classes.",
                                   .type = FieldType::Flag,
                                   .fallback = false,
                                   .advanced = true}})},
        describeByInspecting,
        [](const Spec& spec, const Watch& watch) { return loadRows(spec, watch, open); },
        [](const Spec& spec, const Watch& watch) { return inspectRows(spec, watch, open); },
        recognises,
        nullptr,
        takesName};
    return source;
}

} // namespace lrlab
