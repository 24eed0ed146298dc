// MNIST and its relatives: images and labels in IDX files.
#include "core/base/input_error.h"
#include "core/data/data_file.h"
#include "core/data/idx_file.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"
#include "core/data/stored_rows.h"

#include <algorithm>

namespace lrlab {
namespace idx_source {

namespace fs = std::filesystem;

struct Part {
    fs::path images;
    fs::path labels;
};

/// The training and test parts of each data set in a folder.
using Sets = std::map<std::string, std::array<Part, 2>>;

struct Role {
    /// What is left of the name: `emnist letters`, or nothing.
    std::string set;
    bool isTest = false;
    bool isLabels = false;
};

std::optional<Role> roleOf(const fs::path& file) {
    Strings words = split(lowerName(file), "-_. ");
    const auto take = [&](const Strings& any) {
        return std::erase_if(words,
                             [&](const std::string& word) { return std::ranges::count(any, word) > 0; }) > 0;
    };
    const bool isLabels = take({"labels"});
    const bool isTest = take({"t10k", "test"});
    take({"train", "gz", "ubyte"});
    std::error_code unreadable;
    if ((!isLabels && !take({"images"})) || !take({"idx", "idx1", "idx3"}) ||
        !fs::is_regular_file(file, unreadable)) {
        return std::nullopt;
    }
    return Role{join(words, " "), isTest, isLabels};
}

Sets setsIn(const fs::path& folder) {
    Sets sets;
    if (std::error_code unreadable; fs::is_directory(folder, unreadable)) {
        for (const fs::path& file : entriesOf(folder)) {
            if (const std::optional<Role> role = roleOf(file)) {
                Part& part = sets[role->set][role->isTest ? 1 : 0];
                // Of a file and its gzipped copy, the first in order is the quicker to read.
                fs::path& slot = role->isLabels ? part.labels : part.images;
                slot = slot.empty() ? file : slot;
            }
        }
    }
    return sets;
}

Sets setsAt(const fs::path& path) {
    if (const std::optional<Role> role = roleOf(path)) {
        std::array<Part, 2> parts = setsIn(path.parent_path())[role->set];
        Part& own = parts[role->isTest ? 1 : 0];
        (role->isLabels ? own.labels : own.images) = path;
        return {{role->set, parts}};
    }
    // torchvision keeps the files in `raw`.
    const Sets sets = setsIn(path);
    return sets.empty() ? setsIn(path / "raw") : sets;
}

/// One part or two, each with both its files.
std::vector<Part> partsAt(const fs::path& path, Strings& notices) {
    const Sets sets = setsAt(path);
    if (sets.empty()) {
        requireExisting(path);
        refuseFile(path,
                   "is not a folder with IDX files named like train-images-idx3-ubyte.gz, nor one of them");
    }
    std::vector<Part> parts;
    for (const Part& part : sets.begin()->second) {
        if (part.images.empty() != part.labels.empty()) {
            refuseFile(part.images.empty() ? part.labels : part.images,
                       cat("has no file of ", part.images.empty() ? "images" : "labels", " beside it"));
        }
        if (!part.images.empty()) {
            parts.push_back(part);
        }
    }
    if (sets.size() > 1) {
        notices.push_back(legible(cat("took ", parts[0].images.filename().string(), " of the ", sets.size(),
                                      " data sets in the folder; for another, give one of its files")));
    }
    if (sets.begin()->first.starts_with("emnist")) {
        notices.emplace_back("EMNIST stores its images mirrored and on their side, and they are read so");
    }
    return parts;
}

void readImages(const std::vector<Part>& parts, const std::vector<Shape>& shapes, Places places,
                const Watch& watch) {
    const std::size_t imageBytes = shapes[0][1] * shapes[0][2];
    std::vector<std::uint8_t> unwanted(std::min(imageBytes, watchedBytes));
    std::size_t row = 0;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        IdxFile file(parts[part].images, 3);
        if (file.shape() != shapes[part]) {
            throw InputError("", cat(parts[part].images.string(), " changed while it was read"));
        }
        for (const std::size_t end = row + shapes[part][0]; row < end; ++row) {
            for (std::size_t at = 0; at < imageBytes; at += unwanted.size()) {
                if ((row * imageBytes + at) % watchedBytes < unwanted.size()) {
                    watch(static_cast<double>(row) / static_cast<double>(places.size()));
                }
                file.read(places[row] ? places[row] + at : unwanted.data(),
                          std::min(unwanted.size(), imageBytes - at));
            }
        }
        file.requireEnd();
    }
}

StoredRows open(const Spec& spec, const Watch& watch) {
    StoredRows rows{.testPart = "the test file"};
    const std::vector<Part> parts = partsAt(spec.text("path"), rows.notices);
    std::vector<Shape> shapes;
    std::vector<double> labels;
    for (const Part& part : parts) {
        watch(static_cast<double>(shapes.size()) / static_cast<double>(parts.size()));
        const Shape shape = under("path", [&] { return IdxFile(part.images, 3).shape(); });
        const Shape input{1, shape[1], shape[2]};
        if (!shapes.empty() && input != rows.input) {
            refuseFile(part.images,
                       cat("has images of ", shapeWords({shape[1], shape[2]}),
                           ", and the training images are ", shapeWords({rows.input[1], rows.input[2]})));
        }
        requireRoomForRows(static_cast<double>(shape[0]), static_cast<double>(shape[1] * shape[2]));
        const auto read = under("path", [&] { return readIdxLabels(part.labels, shape[0]); });
        labels.insert(labels.end(), read.begin(), read.end());
        rows.input = input;
        rows.testRows = shapes.empty() ? 0 : shape[0];
        shapes.push_back(shape);
        rows.files.insert(rows.files.end(), {part.images, part.labels});
    }
    numberClasses(labels, rows);
    rows.format = {"IDX", shapeWords({rows.input[1], rows.input[2]}) + " in grey"};
    rows.readInputs = [parts, shapes](Places places, const Watch& reading) {
        under("path", [&] { readImages(parts, shapes, places, reading); });
    };
    return rows;
}

bool recognises(const fs::path& path) {
    try {
        return !setsAt(path).empty();
    } catch (const InputError&) {
        return false;
    }
}

} // namespace idx_source

const DataSource& idxSource() {
    using namespace idx_source;
    static const DataSource source{
        {.name = "idx",
         .label = "IDX (MNIST and its relatives)",
         .help = "Grey images and their labels in IDX files, gzipped or not. The test files validate.",
         .fields = ownDataFields("The folder with the IDX files, or one of them.", {})},
        describeByInspecting,
        [](const Spec& spec, const Watch& watch) { return loadRows(spec, watch, open); },
        [](const Spec& spec, const Watch& watch) { return inspectRows(spec, watch, open); },
        recognises,
        nullptr,
        [](const fs::path& file) { return roleOf(file).has_value(); }};
    return source;
}

} // namespace lrlab
