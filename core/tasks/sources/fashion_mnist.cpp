// Fashion-MNIST, by Han Xiao, Kashif Rasul and Roland Vollgraf of Zalando Research (arXiv:1708.07747).
#include "core/base/input_error.h"
#include "core/tasks/idx_file.h"

#include <algorithm>

namespace lrlab {
namespace {

namespace fs = std::filesystem;

constexpr const char* packagedFolder = "/usr/share/datasets/fashion-mnist";
constexpr std::int64_t classes = 10;

fs::path locate(const Spec& spec, const std::string& name) {
    const bool own = spec.find("path") != nullptr;
    const fs::path folder = own ? spec.text("path") : packagedFolder;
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

DataInfo describe(const Spec& spec) {
    // A schedule needs only the size, so it works where the package is not installed.
    if (!spec.find("path")) {
        return {60'000, 10'000, {1, 28, 28}, classes};
    }
    return under("path", [&] {
        const Shape training = images(spec, "train").shape();
        const Shape validation = images(spec, "t10k").shape();
        if (training[1] != validation[1] || training[2] != validation[2]) {
            throw InputError("", "the training and test images differ in size");
        }
        return DataInfo{training[0], validation[0], {1, training[1], training[2]}, classes};
    });
}

Rows loadPart(const Spec& spec, const std::string& part) {
    IdxFile pixels = images(spec, part);
    const fs::path labelPath = locate(spec, part + "-labels-idx1-ubyte");
    const std::vector<std::uint8_t> labels = IdxFile(labelPath, 1).readValues();
    if (std::ssize(labels) != pixels.shape()[0]) {
        throw InputError("", cat(labelPath.string(), " has ", labels.size(), " labels for ",
                                 pixels.shape()[0], " images"));
    }
    if (const int highest = std::ranges::max(labels); highest >= classes) {
        throw InputError(
            "", cat(labelPath.string(), " has the label ", highest, "; expected 0 to ", classes - 1));
    }
    return {pixels.readValues(), {labels.begin(), labels.end()}};
}

LoadedData load(const Spec& spec) {
    return under("path", [&] { return LoadedData{loadPart(spec, "train"), loadPart(spec, "t10k")}; });
}

} // namespace

const DataSource& fashionMnistSource() {
    static const DataSource source{
        {.name = "fashion-mnist",
         .label = "Fashion-MNIST",
         .help = "60,000 small grey images of clothes in ten classes; 10,000 more validate.",
         .fields = dataFields({{.name = "path",
                                .label = "Folder",
                                .help = "The folder with the four IDX files, if not the system's copy.",
                                .type = FieldType::Path,
                                .placeholder = "system's copy",
                                .advanced = true}})},
        describe,
        load};
    return source;
}

} // namespace lrlab
