#include "tests/fuzz/readers.h"

#include "core/base/input_error.h"
#include "core/data/data_file.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"
#include "core/schema/field_text.h"

#include <zip.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>

namespace lrlab::test {
namespace {

namespace fs = std::filesystem;

/// Takes the lines that set fields off the input.
Spec withFields(Spec spec, std::string_view& input) {
    while (input.starts_with('@') && input.find('=') < input.find('\n') && input.find('\n') < input.size()) {
        const std::string_view line = input.substr(1, input.find('\n') - 1);
        input.remove_prefix(line.size() + 2);
        const Field* field = spec.kind().findField(line.substr(0, line.find('=')));
        if (field && field->type != FieldType::Path) {
            const std::string text = legible(std::string(line.substr(line.find('=') + 1)));
            spec = field->type == FieldType::Flag ? spec.with(field->name, text == "true")
                                                  : withFieldText(spec, *field, text);
        }
    }
    return spec;
}

/// By name, leaving out those that are empty. The last takes all that remains.
std::map<std::string, std::string> filesIn(std::string_view input, const Strings& names) {
    constexpr std::string_view separator = "<file>";
    std::map<std::string, std::string> files;
    for (const std::string& name : names) {
        const std::string_view bytes = name == names.back() ? input : input.substr(0, input.find(separator));
        input.remove_prefix(std::min(input.size(), bytes.size() + separator.size()));
        if (!bytes.empty()) {
            files[name] = bytes;
        }
    }
    return files;
}

void mendChecksums(std::string& png) {
    auto* bytes = reinterpret_cast<unsigned char*>(png.data());
    for (std::size_t at = 8; at + 12 <= png.size();) {
        const std::size_t length = (bytes[at + 2] << 8U) + bytes[at + 3];
        if (at + 12 + length <= png.size()) {
            const auto sum = crc32_z(0, bytes + at + 4, length + 4);
            for (std::size_t i = 0; i < 4; ++i) {
                bytes[at + 8 + length + i] = static_cast<unsigned char>(sum >> (24 - 8 * i));
            }
        }
        at += 12 + length;
    }
}

void zipArrays(std::string_view input, const fs::path& path) {
    const auto files = filesIn(input, {"x.npy", "y.npy", "x_test.npy", "y_test.npy", "other.npy"});
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes] : files) {
        const auto index =
            zip_file_add(archive, name.c_str(), zip_source_buffer(archive, bytes.data(), bytes.size(), 0), 0);
        zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
    }
    require(zip_close(archive) == 0, "its folder can be written to");
}

/// Returns the path to give the source.
fs::path writeInput(const std::string& source, std::string_view input, const fs::path& folder) {
    static const std::map<std::string, Strings> namesOfFiles{
        {"idx",
         {"train-images-idx3-ubyte", "train-labels-idx1-ubyte", "t10k-images-idx3-ubyte",
          "t10k-labels-idx1-ubyte"}},
        {"cifar",
         {"batches.meta.txt", "data_batch_1.bin", "test_batch.bin", "fine_label_names.txt", "train.bin",
          "test.bin"}},
        {"images", {"train/a/1.png", "train/b/1.jpg", "val/a/1.png"}}};
    fs::remove_all(folder);
    fs::create_directories(folder);
    if (!namesOfFiles.contains(source)) {
        fs::path file = folder / ("data." + source);
        if (source == "npz" && input.starts_with("\x93NUMPY")) {
            zipArrays(input, file);
        } else {
            std::ofstream(file, std::ios::binary) << input;
        }
        return file;
    }
    for (auto& [name, bytes] : filesIn(input, namesOfFiles.at(source))) {
        if (bytes.starts_with("\x89PNG")) {
            mendChecksums(bytes);
        }
        fs::create_directories((folder / name).parent_path());
        std::ofstream(folder / name, std::ios::binary) << bytes;
    }
    return folder;
}

std::int64_t sizeOf(const Shape& shape) {
    std::int64_t size = 1;
    for (const std::int64_t side : shape) {
        require(side > 0, "sizes are above 0");
        size *= side;
    }
    return size;
}

void checkInspection(const Inspection& found) {
    const DataInfo& info = found.info;
    require(info.trainingRows > 0 && info.validationRows >= 0 && info.classes > 0,
            "there is something to train on");
    require(info.input.size() == 1 || info.input.size() == 3, "an input has one size or three");
    require(std::ssize(found.classes) == (info.targets == Targets::Classes ? info.classes : 0),
            "classes are listed");
    std::string words =
        join({join(found.format, " "), join(found.notices, " "), found.target, found.excerpt}, " ");
    for (const ClassReport& one : found.classes) {
        words += " " + one.name;
    }
    for (const ColumnReport& column : found.columns) {
        words += cat(" ", column.name, " ", join(column.examples, " "));
    }
    for (const SampleImage& sample : found.samples) {
        require(sample.shape.size() == 3 && (sample.shape[0] == 1 || sample.shape[0] == 3) &&
                    std::ranges::max(sample.shape) <= 96 && sizeOf(sample.shape) == std::ssize(sample.pixels),
                "a sample is a small picture");
    }
    require(legible(words) == words, "what it says is UTF-8");
}

void checkRows(const Rows& rows, std::int64_t count, const DataInfo& info) {
    const std::int64_t rowSize = sizeOf(info.input) + (info.targets == Targets::NextBytes ? 1 : 0);
    std::visit(
        [&](const auto& inputs) {
            require(std::ssize(inputs) == count * rowSize, "each row has its inputs");
        },
        rows.inputs);
    require(std::ssize(rows.labels) == (info.targets == Targets::Classes ? count : 0),
            "each row has its label");
    require(std::ssize(rows.values) == (info.targets == Targets::Numbers ? count * info.classes : 0),
            "each row has its numbers");
    const auto isFinite = [](float value) { return std::isfinite(value); };
    const auto* floats = std::get_if<std::vector<float>>(&rows.inputs);
    require(std::ranges::all_of(rows.values, isFinite) && (!floats || std::ranges::all_of(*floats, isFinite)),
            "numbers are finite");
}

void checkAgreement(const Inspection& found, const LoadedData& data) {
    checkRows(data.training, found.info.trainingRows, found.info);
    checkRows(data.validation, found.info.validationRows, found.info);
    std::vector<ClassReport> uncounted = found.classes;
    for (const Rows* part : {&data.training, &data.validation}) {
        for (const std::int64_t label : part->labels) {
            require(label >= 0 && label < found.info.classes, "a label is one of the classes");
            --uncounted[label].rows;
        }
    }
    require(std::ranges::count(uncounted, 0, &ClassReport::rows) == std::ssize(uncounted),
            "each class has the rows that inspecting found");
}

void watchShare(double share) { require(share >= 0 && share <= 1, "progress is a share"); }

} // namespace

std::string tryInput(const std::string& source, std::string_view input, const fs::path& folder) {
    Spec spec(findKind(dataSources(), source), {{"path", folder.string()}});
    std::optional<Inspection> found;
    std::string refusal;
    try {
        spec = withFields(spec, input);
        checkSpec(spec, "");
    } catch (const InputError& error) {
        return error.what();
    }
    spec = spec.with("path", writeInput(source, input, folder / "data").string());
    // Inputs come faster than the files' clock ticks, and a remembered inspection would pass for the next
    // one's.
    static std::chrono::seconds inputsSoFar{0};
    fs::last_write_time(spec.text("path"), fs::file_time_type::clock::now() + ++inputsSoFar);
    dataSource(spec).recognises(spec.text("path"));
    try {
        found = dataSource(spec).inspect(spec, watchShare);
        checkInspection(*found);
    } catch (const InputError& error) {
        refusal = error.what();
        previewOf(spec, refusal);
    }
    try {
        const LoadedData data = dataSource(spec).load(spec, watchShare);
        require(found.has_value(), "what inspecting refuses does not load: " + refusal);
        checkAgreement(*found, data);
    } catch (const InputError& error) {
        // Of most images, inspecting reads only the header.
        require(!found || source == "images", cat("what inspecting accepts loads: ", error.what()));
        refusal = error.what();
    }
    return refusal;
}

} // namespace lrlab::test
