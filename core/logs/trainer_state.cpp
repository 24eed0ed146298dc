#include "core/logs/trainer_state.h"

#include "core/base/files.h"
#include "core/base/text_decoder.h"
#include "core/logs/json_rows.h"
#include "core/logs/log_format.h"

#include <algorithm>
#include <ranges>

namespace lrlab {
namespace fs = std::filesystem;
namespace {

TrainerState readTrainerState(const fs::path& file) {
    const FileStamp stamp = stampOf(file).value_or(FileStamp());
    const std::string text =
        concerning(file.filename(), [&] { return decodeText(readFile(file, limits::projectBytes)); });
    const std::string place = (file.parent_path().filename() / file.filename()).string();
    LogSink sink;
    LogRows rows;
    std::size_t entries = 0;
    const JsonRows read =
        readJsonRows(text, trim(text).starts_with('[') ? "" : "log_history", [&](const LogRow& row) {
            try {
                ++entries;
                rows.add(row, sink);
            } catch (const InputError& error) {
                sink.note(cat(place, ", entry ", entries, ": ", error.what(), ", so it is left out"));
            }
        });
    if (!read.fault.empty() && read.offset < text.size()) {
        const auto line = std::ranges::count(text.substr(0, read.offset), '\n') + 1;
        sink.note(cat(place, ", line ", line, ": ", read.fault, ", so the rest is left out"));
    }
    const auto count = [&](const char* key) {
        const auto cell = std::ranges::find(read.outer, key, &LogCell::name);
        return cell != read.outer.end() && cell->number >= 0 && cell->number <= limits::scheduleSteps
                   ? static_cast<Step>(*cell->number)
                   : 0;
    };
    sink.facts().length = count("max_steps");
    return {sink.take(), count("global_step"), read.fault.empty(), file, stamp};
}

/// Whether `later` went through `earlier` on its way.
bool leadsTo(const TrainerState& earlier, const TrainerState& later) {
    const auto courseOf = [](const LogNews& history) {
        std::vector<std::pair<Step, std::string>> course;
        for (const LogPoint& point : history.points) {
            if (const std::string& name = history.names[point.series];
                name == "loss" || name == "learning_rate") {
                course.emplace_back(point.step, exact(point.value));
            }
        }
        return course;
    };
    const auto before = courseOf(earlier.history);
    return earlier.steps < later.steps && earlier.history.facts.length == later.history.facts.length &&
           std::ranges::mismatch(before, courseOf(later.history)).in1 == before.end();
}

} // namespace

TrainerState presentStateOf(const std::vector<fs::path>& files) {
    TrainerState highest = readTrainerState(files.back());
    if (!highest.isWhole && files.size() > 1) {
        TrainerState earlier = presentStateOf({files.begin(), files.end() - 1});
        std::ranges::copy(highest.history.facts.notices, std::back_inserter(earlier.history.facts.notices));
        return earlier.isWhole ? std::move(earlier) : std::move(highest);
    }
    // The folder's own state, which comes first, is written at the end and may be past any checkpoint.
    const fs::path newest = std::ranges::max(files, {}, writingTimeOf);
    const bool isNewer = writingTimeOf(newest) > highest.stamp.writtenAt + 1;
    const fs::path rival = isNewer ? newest : files.front();
    if (rival == highest.file ||
        (!isNewer && rival.parent_path() != highest.file.parent_path().parent_path())) {
        return highest;
    }
    TrainerState other = readTrainerState(rival);
    const bool isPresent =
        other.isWhole && (other.steps >= highest.steps || (isNewer && !leadsTo(other, highest)));
    return isPresent ? std::move(other) : std::move(highest);
}

bool areAlike(double one, double other, bool isLoss) {
    return !(std::abs(one - other) > 1e-6 * std::abs(one) + (isLoss ? 1e-4 : 0));
}

} // namespace lrlab
