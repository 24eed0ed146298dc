// A text as bytes, cut into rows for a model that predicts each next byte.
#include "core/base/input_error.h"
#include "core/base/text_decoder.h"
#include "core/data/data_file.h"
#include "core/data/inspection.h"
#include "core/data/own_data.h"

namespace lrlab {
namespace text_source {

namespace fs = std::filesystem;

constexpr std::int64_t kindsOfByte = 256;
constexpr std::size_t excerptBytes = 2000;

struct Text {
    std::string bytes;
    /// That it was converted from; empty when its bytes are the file's.
    std::string encoding;
    DataInfo info;
};

Text readText(const Spec& spec, const Watch& watch) {
    const fs::path path = spec.text("path");
    const std::int64_t context = spec.whole("context");
    DataFile file(path);
    // The text itself, and its rows, which overlap by a byte.
    requireRoom(static_cast<double>(file.size()) * (2 + 1 / spec.number("context")));
    Text text{file.readAll(watch)};
    const std::string named = namedEncoding(spec);
    // The model learns bytes, so only wide encodings, which are half zeros, are converted unasked.
    text.encoding = named.empty() ? wideEncodingOf(text.bytes).substr(0, std::size("UTF-16") - 1) : named;
    try {
        text.bytes = text.encoding.empty() ? std::string(withoutByteOrderMark(text.bytes))
                                           : decodeText(text.bytes, named);
    } catch (const InputError& error) {
        refuseFile(path, "cannot be read: " + error.problem());
    }
    if (std::ssize(text.bytes) <= context) {
        refuseFile(path, cat("holds ", counted(std::ssize(text.bytes), "byte"), " of text, and a context of ",
                             context, " needs at least ", context + 1));
    }
    const std::int64_t rows = (std::ssize(text.bytes) - 1) / context;
    const std::int64_t held = heldOutCount(spec, rows);
    text.info = {rows - held, held, {context}, kindsOfByte, Targets::NextBytes};
    return text;
}

/// The first bytes, up to a whole character.
std::string beginningOf(const std::string& bytes) {
    constexpr std::size_t longestCharacter = 4;
    std::size_t end = std::min(bytes.size(), excerptBytes);
    while (end + longestCharacter > excerptBytes && (static_cast<unsigned char>(bytes[end]) >> 6U) == 2) {
        --end;
    }
    return bytes.substr(0, end);
}

Inspection inspect(const Spec& spec, const Watch& watch) {
    const Text text = readText(spec, watch);
    const DataInfo& info = text.info;
    const std::string beginning = beginningOf(text.bytes);
    Inspection found{.info = info,
                     .format = {byteSize(static_cast<double>(text.bytes.size())) + " of text",
                                info.validationRows > 0 ? "the end validates" : "nothing validates"},
                     .excerpt = legible(beginning)};
    if (!text.encoding.empty()) {
        found.format.push_back(text.encoding + ", read as UTF-8");
    }
    if (found.excerpt != beginning || beginning.find('\0') != std::string::npos) {
        found.notices.emplace_back("the file is not text in UTF-8; its bytes are used as they are");
    }
    if (const std::int64_t rest = (std::ssize(text.bytes) - 1) % info.input[0]; rest > 0) {
        found.notices.push_back(
            cat("left out ", counted(rest, "byte"), " at the end, too few to fill a row"));
    }
    return found;
}

LoadedData load(const Spec& spec, const Watch& watch) {
    const Text text = readText(spec, stepOf(watch, 0, 0.5));
    const std::int64_t context = text.info.input[0];
    const std::int64_t rows = text.info.trainingRows + text.info.validationRows;
    const auto cut = [&](std::int64_t first, std::int64_t end) {
        std::vector<std::uint8_t> bytes;
        bytes.reserve((end - first) * (context + 1));
        for (std::int64_t row = first; row < end; ++row) {
            if (row * context % watchedBytes < static_cast<std::size_t>(context)) {
                watch(0.5 + 0.5 * static_cast<double>(row) / static_cast<double>(rows));
            }
            const auto start = text.bytes.begin() + row * context;
            bytes.insert(bytes.end(), start, start + context + 1);
        }
        return Rows{std::move(bytes)};
    };
    return {cut(0, text.info.trainingRows), cut(text.info.trainingRows, rows)};
}

bool recognises(const fs::path& path) {
    const std::string extension = extensionOf(path);
    std::error_code unreadable;
    return (extension == ".txt" || extension == ".md" || extension == ".text") &&
           !fs::is_directory(path, unreadable);
}

} // namespace text_source

const DataSource& textSource() {
    using namespace text_source;
    static const DataSource source{
        {.name = "text",
         .label = "Text",
         .help = "A text file, whose bytes the transformer learns to predict. Its end validates.",
         .fields = ownDataFields("The text file.", {{.name = "context",
                                                     .label = "Context",
                                                     .help = "How many bytes the model sees at once.",
                                                     .type = FieldType::Whole,
                                                     .fallback = 64.0,
                                                     .bounds = Bounds::between(1, 65536)},
                                                    encodingField()})},
        describeByInspecting,
        load,
        inspect,
        recognises};
    return source;
}

} // namespace lrlab
