// Fashion-MNIST, by Han Xiao, Kashif Rasul and Roland Vollgraf of Zalando Research (arXiv:1708.07747).
#include "core/base/input_error.h"
#include "core/base/installation.h"
#include "core/data/idx_file.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace lrlab {
namespace fashion_mnist_source {

namespace fs = std::filesystem;

constexpr std::int64_t classes = 10;

/// The archive brings its own copy; else it is Debian's package.
fs::path packagedFolder() {
    const fs::path carried = programFolder().parent_path() / "share/lrlab/datasets/fashion-mnist";
    std::error_code unreadable;
    return fs::is_directory(carried, unreadable) ? carried : "/usr/share/datasets/fashion-mnist";
}

fs::path locate(const Spec& spec, const std::string& name) {
    const bool own = spec.find("path") != nullptr;
    const fs::path folder = own ? fs::path(spec.text("path")) : packagedFolder();
    std::error_code unreadable;
    // torchvision keeps the files two folders down, and some unpackers put a dot before "idx".
    for (const fs::path& place : {folder, folder / "raw", folder / "FashionMNIST" / "raw"}) {
        for (const std::string& file : {name, name + ".gz", replaceAll(name, "-idx", ".idx")}) {
            if (fs::is_regular_file(place / file, unreadable)) {
                return place / file;
            }
        }
    }
    throw InputError("",
                     own ? cat("expected a folder with ", name, ".gz in it, got ", folder.string())
                         : "Fashion-MNIST is not installed; install the package dataset-fashion-mnist, or "
                           "give the folder with its four files");
}

IdxFile images(const Spec& spec, const std::string& part) {
    return {locate(spec, part + "-images-idx3-ubyte"), 3};
}

/// The labels that take part, in the order in which they are numbered from 0.
Numbers chosenClasses(const Spec& spec) {
    if (spec.find("classes") && !spec.numbers("classes").empty()) {
        return spec.numbers("classes");
    }
    Numbers all(classes);
    std::iota(all.begin(), all.end(), 0);
    return all;
}

void check(const Spec& spec) {
    const Numbers chosen = chosenClasses(spec);
    if (chosen.size() < 2) {
        throw InputError("classes", "expected at least 2 classes to tell apart, got 1");
    }
    for (const double label : chosen) {
        if (std::ranges::count(chosen, label) > 1) {
            throw InputError("classes", cat("class ", label, " is listed twice"));
        }
    }
}

std::vector<std::uint8_t> readLabels(const Spec& spec, const std::string& part, std::int64_t imageCount) {
    const fs::path path = locate(spec, part + "-labels-idx1-ubyte");
    std::vector<std::uint8_t> labels = readIdxLabels(path, imageCount);
    if (const int highest = std::ranges::max(labels); highest >= classes) {
        throw InputError("", cat(path.string(), " has the label ", highest, "; expected 0 to ", classes - 1));
    }
    return labels;
}

std::int64_t chosenRows(const Spec& spec, const std::string& part, std::int64_t imageCount) {
    const Numbers chosen = chosenClasses(spec);
    if (std::ssize(chosen) == classes) {
        return imageCount;
    }
    const std::int64_t rows = std::ranges::count_if(readLabels(spec, part, imageCount), [&](double label) {
        return std::ranges::count(chosen, label) > 0;
    });
    if (rows == 0) {
        throw InputError("", cat("the ", part, " files have no image of the chosen classes"));
    }
    return rows;
}

DataInfo describe(const Spec& spec) {
    const std::int64_t count = std::ssize(chosenClasses(spec));
    // A schedule needs only the size, so it works where the package is not installed.
    if (!spec.find("path")) {
        return {6000 * count, 1000 * count, {1, 28, 28}, count};
    }
    return under("path", [&] {
        const Shape training = images(spec, "train").shape();
        const Shape validation = images(spec, "t10k").shape();
        if (training[1] != validation[1] || training[2] != validation[2]) {
            throw InputError("", "the training and test images differ in size");
        }
        return DataInfo{chosenRows(spec, "train", training[0]),
                        chosenRows(spec, "t10k", validation[0]),
                        {1, training[1], training[2]},
                        count};
    });
}

Rows loadPart(const Spec& spec, const std::string& part) {
    IdxFile file = images(spec, part);
    const std::vector<std::uint8_t> labels = readLabels(spec, part, file.shape()[0]);
    const Numbers chosen = chosenClasses(spec);
    std::vector<std::uint8_t> pixels = file.readValues();
    const std::size_t imageSize = pixels.size() / labels.size();
    std::vector<std::int64_t> kept;
    for (std::size_t row = 0; row < labels.size(); ++row) {
        if (const auto place = std::ranges::find(chosen, labels[row]); place != chosen.end()) {
            std::memmove(&pixels[kept.size() * imageSize], &pixels[row * imageSize], imageSize);
            kept.push_back(place - chosen.begin());
        }
    }
    pixels.resize(kept.size() * imageSize);
    return {std::move(pixels), std::move(kept)};
}

LoadedData load(const Spec& spec, const Watch&) {
    return under("path", [&] { return LoadedData{loadPart(spec, "train"), loadPart(spec, "t10k")}; });
}

} // namespace fashion_mnist_source

const DataSource& fashionMnistSource() {
    using namespace fashion_mnist_source;
    static const DataSource source{
        {.name = "fashion-mnist",
         .label = "Fashion-MNIST",
         .help = "60,000 small grey images of clothes in ten classes; 10,000 more validate.",
         .fields = dataFields({{.name = "path",
                                .label = "Folder",
                                .help = "The folder with the four IDX files, if not the system's copy.",
                                .type = FieldType::Path,
                                .placeholder = "system's copy",
                                .advanced = true},
                               {.name = "classes",
                                .label = "Classes",
                                .help = "Only these of the classes 0 to 9, such as 5, 6, 7, 8, 9.",
                                .type = FieldType::Wholes,
                                .bounds = Bounds::between(0, classes - 1),
                                .mostItems = classes,
                                .placeholder = "all ten",
                                .advanced = true}}),
         .check = check},
        describe,
        load,
        nullptr,
        nullptr,
        nullptr,
        [](const fs::path& file) { return file.filename().string().find("-ubyte") != std::string::npos; }};
    return source;
}

} // namespace lrlab
