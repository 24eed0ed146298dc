// An object on each line, as LLaMA-Factory, MMEngine and many plain loops write.
#include "core/base/input_error.h"
#include "core/logs/json_rows.h"
#include "core/logs/line_reader.h"
#include "core/logs/text_logs.h"

#include <algorithm>

namespace lrlab {
namespace json_lines {

class Reader : public LineReader {
public:
    using LineReader::LineReader;

private:
    void takeLines(std::string_view text, std::size_t firstLine, LogSink& sink) override {
        forEachLine(text, [&](std::string_view line, std::size_t place) {
            const JsonRows read = readJsonRows(line);
            try {
                if (!read.fault.empty()) {
                    throw InputError("", read.fault);
                }
                rows_.add(read.outer, sink);
            } catch (const InputError& error) {
                noteDamage(sink, cat("line ", firstLine + place), cat(error.what(), ", so it is left out"));
            }
        });
    }

    void tryLastLine(std::string_view text, LogSink& sink) override {
        if (const JsonRows read = readJsonRows(text); read.fault.empty()) {
            rows_.tryAdding(read.outer, sink);
        }
    }

    LogRows rows_;
};

std::optional<Strings> namesIn(const std::string& start) {
    Strings names;
    int records = 0;
    forEachLine(start, [&](std::string_view line, std::size_t place) {
        constexpr std::size_t linesLookedAt = 20;
        // An indented line is part of a larger object.
        if (place < linesLookedAt && line.starts_with('{')) {
            ++records;
            if (const JsonRows read = readJsonRows(line); read.fault.empty()) {
                std::ranges::transform(read.outer, std::back_inserter(names), &LogCell::name);
            }
        }
    });
    // A config may be on one line too.
    return names.empty() || (records == 1 && !areOfTraining(names)) ? std::nullopt : std::optional(names);
}

std::vector<FoundRun> find(FolderListing& folder) {
    return findTextLogs(folder, {{".jsonl", ".json", ".ndjson", ".txt"}, {"scalars.json"}, namesIn});
}

} // namespace json_lines

extern const LogFormat jsonLines{"JSON Lines", json_lines::find, sourceOfFile<json_lines::Reader>};

} // namespace lrlab
